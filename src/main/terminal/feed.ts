// Raw output for panes, in batches. A pane that a flood outruns skips ahead, so it never holds the command back.
import type { Output } from './output'

const BATCH_MS = 30

export type OutputListener = (bytes: Uint8Array) => void

export interface Feed {
  /** Replays the end of the output at once, then follows it. Returns the function that detaches. */
  attach(listener: OutputListener): () => void
  changed(): void
  flush(): void
}

export function createFeed(output: Output): Feed {
  const panes = new Set<{ listener: OutputListener; offset: number }>()
  let timer: NodeJS.Timeout | undefined

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    for (const pane of panes) {
      const bytes = output.since(pane.offset)
      pane.offset = output.size()
      // A copy of its own: IPC would send the whole pool behind a small Buffer.
      if (bytes.length > 0) pane.listener(new Uint8Array(bytes))
    }
  }

  return {
    attach(listener) {
      const pane = { listener, offset: 0 }
      panes.add(pane)
      flush()
      return () => void panes.delete(pane)
    },
    changed() {
      if (panes.size > 0) timer ??= setTimeout(flush, BATCH_MS)
    },
    flush,
  }
}
