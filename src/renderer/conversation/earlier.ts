import type { Entry } from '@shared/conversation'
import { request, useApp } from '../state/app'

async function load(downTo: number): Promise<void> {
  const start = useApp.getState().transcript
  const first = start?.entries[0]?.id
  if (!start || first === undefined) return
  const { conversationId } = start
  let { hasEarlier } = start
  let earlier: Entry[] = []
  let before: number | undefined = first
  while (hasEarlier && before !== undefined && before > downTo) {
    const outcome = await request('conversation.earlier', { conversationId, before })
    if (!outcome.ok) return
    const page: Entry[] = outcome.value.entries
    earlier = [...page, ...earlier]
    hasEarlier = outcome.value.hasEarlier
    before = page[0]?.id
  }
  // Another conversation or branch may have opened meanwhile.
  const { transcript } = useApp.getState()
  if (before === first || transcript?.conversationId !== conversationId || transcript.entries[0]?.id !== first) return
  useApp.setState({ transcript: { ...transcript, entries: [...earlier, ...transcript.entries], hasEarlier } })
}

let loading = Promise.resolve()

/** Loads the pages down to that entry. One at a time, as each starts where the last ended. */
export const loadEarlier = (downTo: number): Promise<void> => (loading = loading.then(() => load(downTo)))
