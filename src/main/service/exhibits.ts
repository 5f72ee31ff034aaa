// What tools have open outside the window, which the user can raise, take over or close.
import { randomUUID } from 'node:crypto'
import type { ShownExhibit } from '@shared/channels/window'
import type { Input } from '@shared/ipc'
import type { Exhibit } from '../api/system'

export type OpenExhibits = ReturnType<typeof createExhibits>

export function createExhibits(onChange: () => void) {
  const open = new Map<string, { exhibit: Exhibit; isHeld: boolean }>()
  return {
    list: (): ShownExhibit[] => [...open].map(([id, { exhibit, isHeld }]) => ({ id, name: exhibit.name, isHeld })),
    show(exhibit: Exhibit): () => void {
      const id = randomUUID()
      open.set(id, { exhibit, isHeld: false })
      onChange()
      return () => {
        if (open.delete(id)) onChange()
      }
    },
    async act({ id, action }: Input<'exhibit.act'>): Promise<void> {
      const entry = open.get(id)
      if (!entry) return
      const { exhibit } = entry
      if (action === 'close') return void (await exhibit.close())
      if (action !== 'raise') {
        entry.isHeld = action === 'takeOver'
        await exhibit.hold(entry.isHeld)
      }
      if (action !== 'handBack') await exhibit.raise()
    },
  }
}
