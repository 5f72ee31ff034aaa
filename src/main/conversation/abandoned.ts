import type { EntryBody } from '@shared/conversation'
import { phrase } from '@shared/i18n'
import { interruptedResults } from '../agent/loop'
import { prepareCall } from '../runtime/prepare'
import { findConversation, setOwner } from '../store/conversations'
import { appendEntry, readEntries } from '../store/entries'
import type { Database } from '../store/database'
import { ownTools } from '../runtime/own-tools'
import { isAlive } from '../base/process-identity'

export const closeOpenCalls = (entries: readonly EntryBody[]): EntryBody[] =>
  interruptedResults(entries, (call) => prepareCall(ownTools, call).title)

/** Ends a turn whose process died, so that the conversation shows what happened. */
export function endAbandonedTurn(db: Database, conversationId: string): void {
  const isAbandoned = (): boolean => {
    const owner = findConversation(db, conversationId)?.owner
    return typeof owner === 'string' && !isAlive(owner)
  }
  if (!isAbandoned()) return
  db.write(() => {
    if (!isAbandoned()) return
    const entries = readEntries(db, conversationId)
    const notice: EntryBody = { type: 'notice', level: 'error', text: phrase('turn.abandoned') }
    for (const body of [...closeOpenCalls(entries), notice])
      appendEntry(db, conversationId, entries.at(-1)?.turn ?? 0, body)
    setOwner(db, conversationId, null)
  })
}
