// Undo, redo and rewind. Whatever would change files opens a preview first.
import type { Input, Outcome, Transcript } from '@shared/ipc'
import type { Direction } from '@shared/undo'
import { request } from './app'
import { openReview } from './reviews'

function showPreview(outcome: Outcome<{ reviewId?: string }>): void {
  if (outcome.ok && outcome.value.reviewId) openReview(outcome.value.reviewId)
}

export const openUndo = (conversationId: string, turn: number, direction: Direction): void =>
  void request('undo.open', { conversationId, turn, direction }).then(showPreview)

/** Says whether it is done already, with no preview to finish. */
export async function rewind(input: Input<'undo.rewind'>): Promise<boolean> {
  const outcome = await request('undo.rewind', input)
  showPreview(outcome)
  return outcome.ok && !outcome.value.reviewId
}

/** Undoing again goes one turn further back, and redoing retraces those steps. */
export function nextTurn({ changedTurns, undoneTurns }: Transcript, direction: Direction): number | undefined {
  const latest = changedTurns.findLastIndex((turn) => !undoneTurns.includes(turn))
  return direction === 'undo' ? changedTurns[latest] : (changedTurns[latest + 1] ?? undoneTurns.at(-1))
}
