import type { Screen } from '../api/system'
import type { Desk } from './desk'

/** Nothing is loaded before the first action. */
export function createScreen(desk: () => Desk | undefined): Screen {
  let control: Promise<Screen> | undefined
  return {
    async use(signal, action) {
      control ??= import('./screen-control').then(({ createControl }) => createControl(() => desk()?.turns))
      return (await control).use(signal, action)
    },
  }
}
