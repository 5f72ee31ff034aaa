import { commandOf } from '../shell/keys'

export const focusSearch = (): void => {
  const box = document.querySelector<HTMLInputElement>('[type=search]')
  box?.focus()
  box?.select()
}

/** Up and Down walk from the search box through the results. */
function step(event: KeyboardEvent, by: number): void {
  const stops = [...document.querySelectorAll<HTMLElement>('[type=search], [data-stop]')]
  const at = stops.findIndex((stop) => stop === event.target)
  if (at < 0) return
  event.preventDefault()
  stops[at + by]?.focus()
}

export function onKeyDown(event: KeyboardEvent): void {
  if (event.isComposing) return
  const command = commandOf(event)
  if (command === 'find' || command === 'memory') {
    event.preventDefault()
    focusSearch()
  } else if (event.key === 'ArrowDown') step(event, 1)
  else if (event.key === 'ArrowUp') step(event, -1)
  else if (event.ctrlKey && event.key === 'w') window.close()
}
