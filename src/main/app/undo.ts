// Undo, redo and rewind, as both front ends use them.
import type { Conversation, EntryBody, Message } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Direction, UndoPreview } from '@shared/undo'
import type { ChangeSet } from '../api/files'
import { truncate } from '../runtime/result'
import { findConversation, findTurn } from '../store/conversations'
import { appendEntry, branchBefore, openingOf, readEntries } from '../store/entries'
import { firstSentenceOf } from '../workspace/first-sentence'
import { withoutImpliedFolders } from '../workspace/describe'
import { showPath } from '../workspace/paths'
import type { Storage } from '../workspace/storage'
import { planReversal } from '../workspace/undo/plan'
import { journalledTurns, lastingPaths, movesIn, rowsOf } from '../workspace/undo/turns'
import { commit } from '../workspace/write/commit'
import { changedTurnsOf, changesOfTurn, recordEmptyMove } from '../workspace/write/journal'
import { createHistory, feedbackAfter, idleConversation, REWOUND, titleOf } from './history'
import { conversationOf } from './projects'
import { settingsFor } from './settings'

export interface UndoPlan {
  conversationId: string
  root: string
  undo: UndoPreview
  changes: ChangeSet
}

export type Undo = ReturnType<typeof createUndo>

const listOf = (root: string, changes: ChangeSet): string[] => [
  ...new Set(withoutImpliedFolders(changes).map(({ path }) => showPath(root, path))),
]

/** Enough to recognise it by: a command may hold a whole script. */
export function briefCommand(command: string): string {
  const start = titleOf({ text: command })
  return start === command.trim() || start.endsWith('…') ? start : `${start} …`
}

const withBriefCommand = (note: Phrase): Phrase =>
  typeof note === 'string' || note.values?.command === undefined
    ? note
    : phrase(note.key, { ...note.values, command: briefCommand(String(note.values.command)) })

function feedbackOn({ root, undo, changes: proposed }: UndoPlan, written: ChangeSet): EntryBody {
  const paths = listOf(root, written)
  const changed = new Set(paths)
  const kept = listOf(root, proposed).filter((path) => !changed.has(path))
  const turns = undo.turns.map(({ title }) => JSON.stringify(title)).join(', ')
  const lines = [
    undo.direction === 'undo'
      ? `The user undid the file changes that you made for ${turns}. Do not make them again unless asked.`
      : `The user redid the file changes for ${turns}, which they had undone.`,
    `Read these again before you rely on them; any other file is as it was: ${paths.join(', ') || '(none)'}`,
    ...(kept.length > 0 ? [`The user left these out: ${kept.join(', ')}`] : []),
  ]
  const values = { count: paths.length, title: undo.turns[0]?.title ?? '', turns: undo.turns.length }
  const title = phrase(`undo.feedback.${undo.direction}.${values.turns > 1 ? 'turns' : 'turn'}`, values)
  return { type: 'feedback', title, text: truncate(lines.join('\n')) }
}

export function createUndo(storage: Storage) {
  const { db } = storage
  const history = createHistory(db)
  const isUndone = (root: string): ((turn: number) => boolean) => {
    const moves = movesIn(db, root)
    return (turn) => moves.get(turn)?.direction === 'undo'
  }

  function idle(id: string | undefined): Conversation {
    const stored = findConversation(db, id ?? '')
    if (!stored) throw new UserError('error.conversationGone')
    const conversation = conversationOf(stored)
    if (conversation.running) throw new UserError('undo.running', { title: conversation.title })
    return conversation
  }

  function assertPossible(root: string, direction: Direction, turns: number[]): void {
    const undone = isUndone(root)
    if (turns.some((turn) => undone(turn) !== (direction === 'redo'))) throw new UserError('undo.stale')
  }

  /** Throws a `UserError` while the conversation runs, or if a checkpoint is lost. */
  async function plan(direction: Direction, given: number[], except: string[] = []): Promise<UndoPlan> {
    const { id: conversationId, root, title } = idle(findTurn(db, given[0] ?? 0)?.conversationId)
    assertPossible(root, direction, given)
    // Turns that were undone together come back together.
    const ids = direction === 'redo' ? (movesIn(db, root).get(given[0] ?? 0)?.turns ?? given) : given
    const { encoding } = settingsFor(storage, root).settings
    const { changes, ...preview } = await planReversal(storage, { root, direction, turns: ids, except, encoding })
    const turns = ids.map((id) => ({
      id,
      title: titleOf(openingOf(db, id) ?? { text: title }),
      startedAt: findTurn(db, id)?.startedAt ?? 0,
    }))
    return {
      conversationId,
      root,
      changes,
      undo: { ...preview, turns, notCovered: preview.notCovered.map(withBriefCommand) },
    }
  }

  /** On any branch: a turn that a rewind or a retry has left behind has still changed the files. */
  function changedSince(conversation: Conversation, entryId: number): number[] {
    const [entry] = readEntries(db, conversation.id, { upTo: entryId, limit: 1 })
    if (!entry) throw new UserError('error.conversationGone')
    const undone = isUndone(conversation.root)
    return changedTurnsOf(db, conversation.id).filter((turn) => turn >= entry.turn && !undone(turn))
  }

  /** Returns the message that was taken back. The model hears of the files that stay as the lost turns left them. */
  function rewind(conversationId: string, entryId: number, told: EntryBody[] = []): Message {
    return db.write(() => {
      const conversation = idleConversation(db, conversationId)
      const entry = readEntries(db, conversationId).find(({ id }) => id === entryId)
      if (entry?.type !== 'user') throw new UserError('error.conversationGone')
      const changes = changedSince(conversation, entryId).flatMap((turn) => changesOfTurn(db, turn))
      const staying = listOf(conversation.root, changes).join(', ')
      const text = `The user rewound the conversation to this point.${staying && ` These files keep changes that you made later: ${staying}`}`
      const carried = feedbackAfter(db, conversationId, entryId)
      branchBefore(db, conversationId, entryId)
      const mark: EntryBody = { type: 'feedback', title: phrase(REWOUND), text: truncate(text) }
      const turn = readEntries(db, conversationId, { limit: 1 })[0]?.turn ?? 0
      for (const body of [mark, ...carried, ...told]) appendEntry(db, conversationId, turn, body)
      return { text: entry.text, attachments: entry.attachments }
    })
  }

  return {
    plan,
    rewind,
    /** The project's latest turn with changes to undo, or the last one undone if nothing has changed files since. */
    next(root: string, direction: Direction): number {
      const [turns, moves] = [journalledTurns(db, root), movesIn(db, root)]
      const undoneAt = (turn: number): number =>
        moves.get(turn)?.direction === 'undo' ? (moves.get(turn)?.id ?? 0) : 0
      function matters(turn: number): boolean {
        const rows = rowsOf(db, [turn])
        return rows.some(({ owner }) => owner) || lastingPaths(rows.flatMap(({ steps }) => steps)).size > 0
      }
      const latest = turns.find(({ turn }) => !undoneAt(turn) && matters(turn))
      const redoable = turns.filter(({ turn }) => undoneAt(turn) > (latest?.lastRow ?? 0))
      const found = direction === 'undo' ? latest : redoable.sort((a, b) => undoneAt(b.turn) - undoneAt(a.turn))[0]
      if (!found) throw new UserError(`undo.nothing.${direction}`, { root })
      return found.turn
    },
    /** The files of every turn from that entry on. Undefined if there are none. */
    async planRewind(conversationId: string, entryId: number): Promise<UndoPlan | undefined> {
      const turns = changedSince(idle(conversationId), entryId)
      return turns.length > 0 ? plan('undo', turns) : undefined
    },
    /** Writes `changes`, which are the plan's or what the user made of them, and tells the model. */
    async apply(planned: UndoPlan, changes = planned.changes): Promise<{ rewound?: Message }> {
      const { conversationId, root, undo } = planned
      const move = { direction: undo.direction, turns: undo.turns.map(({ id }) => id) }
      idle(conversationId)
      assertPossible(root, move.direction, move.turns)
      const told: EntryBody[] = []
      const onRecovery = (text: Phrase): void => void told.push({ type: 'notice', level: 'warning', text })
      const { encoding } = settingsFor(storage, root).settings
      const options = { turn: move.turns[0] ?? 0, move, encoding, holder: 'an undo', onRecovery }
      const written = await commit(storage, changes, options).catch((error: unknown) => {
        throw new UserError('undo.cannotCommit', { cause: firstSentenceOf(error) })
      })
      if (written.changes.length === 0) recordEmptyMove(db, move)
      told.push(feedbackOn(planned, written.changes))
      if (undo.rewindsTo !== undefined) return { rewound: rewind(conversationId, undo.rewindsTo, told) }
      for (const body of told) history.append(conversationId, body)
      return {}
    },
    undoneTurns: ({ id, root }: Conversation): number[] => changedTurnsOf(db, id).filter(isUndone(root)),
  }
}
