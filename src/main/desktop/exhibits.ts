// What tools have open outside the window, and the user's say over it.
import { randomUUID } from 'node:crypto'
import type { ShownExhibit } from '@shared/channels/exhibits'
import type { Input } from '@shared/ipc'
import type { Exhibit, Exhibits } from '../api/system'

const open = new Map<string, { exhibit: Exhibit; isHeld: boolean }>()

export const shownExhibits = (): ShownExhibit[] =>
  [...open].map(([id, { exhibit, isHeld }]) => ({ id, name: exhibit.name, isHeld }))

export const createExhibits = (desk: () => { refresh(): void } | undefined): Exhibits => ({
  show(exhibit) {
    const id = randomUUID()
    open.set(id, { exhibit, isHeld: false })
    desk()?.refresh()
    return () => {
      if (open.delete(id)) desk()?.refresh()
    }
  },
})

export async function actOnExhibit({ id, action }: Input<'exhibit.act'>): Promise<void> {
  const entry = open.get(id)
  if (!entry) return
  const { exhibit } = entry
  if (action === 'close') return void (await exhibit.close())
  if (action !== 'raise') {
    entry.isHeld = action === 'takeOver'
    await exhibit.hold(entry.isHeld)
  }
  if (action !== 'handBack') await exhibit.raise()
}
