// Undo, redo and rewind, as both front ends use them.
import { existsSync } from 'node:fs'
import type { Conversation, EntryBody, Message } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { phrase, say, type Phrase } from '@shared/i18n'
import type { Direction, Safeguards, UndoPreview, UndoProgress } from '@shared/undo'
import type { ChangeSet } from '../../api/files'
import { reasonOf } from '../../api/tool'
import { truncate } from '../../api/limits'
import { findConversation, findTurn, idleConversation, titleOf } from '../../store/conversations'
import { openingOf, readEntries } from '../../store/entries'
import type { Database } from '../../store/database'
import type { Checkpoints } from '../checkpoint'
import { withoutImpliedFolders } from '../describe'
import { showPath } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { assertSafe, planReversal, type SafeChanges } from './plan'
import { gitFolderAround } from './repositories'
import { planRevert } from './revert'
import { journalledTurns, lastingPaths, movesIn, rowsOf } from './turns'
import { commit } from '../../workspace/write/commit'
import { changedTurnsOf, changesOfTurn, recordEmptyMove } from '../../workspace/write/journal'
import { onTimer, withProgress, type OnProgress } from '../../workspace/write/progress'
import { settingsFor } from '../../workspace/grants'

/** A turn that the command line can name. */
export type ListedTurn = UndoPreview['turns'][number] & { state: 'done' | 'undone' | 'uncovered' }

export interface UndoPlan {
  conversationId: string
  root: string
  undo: UndoPreview
  changes: ChangeSet
  safeguards: Safeguards
}

export type Undo = ReturnType<typeof createUndo>

const PROGRESS = { afterMs: 500, everyMs: 100 }

const listOf = (root: string, changes: ChangeSet): string[] => [
  ...new Set(withoutImpliedFolders(changes).map(({ path }) => showPath(root, gitFolderAround(path) ?? path))),
]

function feedbackOn(
  { root, undo, safeguards, changes: proposed }: UndoPlan,
  written: ChangeSet,
  conversation: Conversation,
): EntryBody {
  const paths = listOf(root, written)
  const changed = new Set(paths)
  const kept = listOf(root, proposed).filter((path) => !changed.has(path))
  const staying = safeguards.staying.flatMap((group) => group.paths)
  const turns = undo.turns.map(({ title }) => JSON.stringify(title)).join(', ')
  const lines = [
    undo.direction === 'undo'
      ? `The user undid the file changes that you made for ${turns}${undo.startsOver ? ' in an earlier attempt, to start over.' : '. Do not make them again unless asked.'}`
      : `The user redid the file changes for ${turns}, which they had undone.`,
    `Read these again before you rely on them; any other file is as it was: ${paths.join(', ') || '(none)'}`,
    ...(conversation.inDraft && root === conversation.root
      ? ["That was in the user's own folder. Your draft is as it was."]
      : []),
    ...(kept.length > 0 ? [`The user left these out: ${kept.join(', ')}`] : []),
    ...(staying.length > 0 ? [`These could not be taken back safely: ${staying.join(', ')}`] : []),
  ]
  const values = { count: paths.length, title: undo.turns[0]?.title ?? '', turns: undo.turns.length }
  const title = phrase(`undo.feedback.${undo.direction}.${values.turns > 1 ? 'turns' : 'turn'}`, values)
  return { type: 'feedback', action: undo.direction, title, text: truncate(lines.join('\n')) }
}

/** A conversation in a draft also has turns in the folder: its applications, and what it did before it moved there. */
const changedTurnsInWorkFolder = (db: Database, { id, root, inDraft }: Conversation): number[] =>
  changedTurnsOf(db, id).filter((turn) => (findTurn(db, turn)?.root !== root) === inDraft)

/**
 * The turns from that entry on that are not undone. They may be on any branch: a turn that was left behind has still
 * changed the files. So has an earlier one whose changes were kept after that entry.
 */
function turnsChangedSince(db: Database, conversation: Conversation, entryId: number): number[] {
  const [entry] = readEntries(db, conversation.id, { upTo: entryId, limit: 1 })
  if (!entry) throw new UserError('error.conversationGone')
  const kept = readEntries(db, conversation.id).flatMap(
    (later) => (later.type === 'feedback' && later.id > entryId && later.keptTurns) || [],
  )
  const moves = movesIn(db, conversation.root)
  return (
    changedTurnsInWorkFolder(db, conversation)
      .filter((turn) => (turn >= entry.turn || kept.includes(turn)) && moves.get(turn)?.direction !== 'undo')
      // The work of a discarded draft went with it.
      .filter((turn) => existsSync(findTurn(db, turn)?.root ?? ''))
  )
}

/** Those turns, and the paths that they have left changed, as people see them. */
export function changesSince(
  db: Database,
  conversation: Conversation,
  entryId: number,
): { turns: number[]; paths: string[] } {
  const turns = turnsChangedSince(db, conversation, entryId)
  const changes = turns.flatMap((turn) => changesOfTurn(db, turn))
  const lasting = lastingPaths(changes)
  const root = findTurn(db, turns[0] ?? 0)?.root ?? conversation.root
  return {
    turns,
    paths: listOf(
      root,
      changes.filter(({ path }) => lasting.has(path)),
    ),
  }
}

/** Nothing in it is a conflict, may be the user's own work, or stays behind, so a list of its files says all. */
const isPlain = ({ undo, safeguards }: UndoPlan): boolean =>
  [undo.conflicts, undo.notCovered, safeguards.doubtful, safeguards.staying].every(({ length }) => length === 0)

/** How an undo tells the model what it has done. */
export interface ConversationWriter {
  append(conversationId: string, body: EntryBody): void
  rewind(conversationId: string, entryId: number, feedback: EntryBody[]): Message
}

export function createUndo(storage: Storage, checkpoints: Checkpoints, history: ConversationWriter) {
  const { db, blobs } = storage
  const listeners = new Set<(conversationId: string, progress?: UndoProgress) => void>()
  const isUndone = (root: string): ((turn: number) => boolean) => {
    const moves = movesIn(db, root)
    return (turn) => moves.get(turn)?.direction === 'undo'
  }

  const undoable = (id = ''): Conversation => idleConversation(db, id, 'undo.running')

  function assertPossible(root: string, direction: Direction, turns: number[]): void {
    const undone = isUndone(root)
    if (turns.some((turn) => undone(turn) !== (direction === 'redo'))) throw new UserError('undo.stale')
  }

  function reporting<T>(
    conversationId: string,
    stage: UndoProgress['stage'],
    work: (onProgress: OnProgress) => Promise<T>,
  ): Promise<T> {
    const report = (progress?: UndoProgress): void => listeners.forEach((tell) => tell(conversationId, progress))
    return withProgress(stage, onTimer(PROGRESS), report, work)
  }

  function describeTurn(id: number): UndoPreview['turns'][number] {
    const turn = findTurn(db, id)
    const opening = openingOf(db, id) ?? { text: findConversation(db, turn?.conversationId ?? '')?.title }
    return { id, title: titleOf(opening), startedAt: turn?.startedAt ?? 0 }
  }

  /** The project's turns with changes, the latest first. `undoneAt` is the undo's row. */
  function* turnsWithChanges(
    root: string,
  ): Generator<{ turn: number; lastRow: number; undoneAt: number; isCovered: boolean }> {
    const moves = movesIn(db, root)
    for (const { turn, lastRow } of journalledTurns(db, root)) {
      const move = moves.get(turn)
      const undoneAt = move?.direction === 'undo' ? move.id : 0
      const rows = undoneAt ? [] : rowsOf(db, [turn])
      const isCovered =
        undoneAt > 0 || rows.some(({ owner }) => owner) || lastingPaths(rows.flatMap(({ steps }) => steps)).size > 0
      if (isCovered || rows.some(({ isUncovered }) => isUncovered)) yield { turn, lastRow, undoneAt, isCovered }
    }
  }

  /** Throws a `UserError` while the conversation runs, if nothing can be taken back, or if a checkpoint is lost. */
  async function plan(direction: Direction, given: number[], except: string[] = []): Promise<UndoPlan> {
    const first = findTurn(db, given[0] ?? 0)
    const { id: conversationId, root: projectRoot } = undoable(first?.conversationId)
    const root = first?.root ?? projectRoot
    await checkpoints.recover()
    assertPossible(root, direction, given)
    // Turns that were undone together come back together.
    const turns = direction === 'redo' ? (movesIn(db, root).get(given[0] ?? 0)?.turns ?? given) : given
    const { encoding } = settingsFor(storage, projectRoot).settings
    const { changes, safeguards, ...preview } = await reporting(conversationId, 'checking', (onProgress) =>
      planReversal(storage, { root, direction, turns, except, encoding, onProgress }),
    )
    return { conversationId, root, changes, safeguards, undo: { ...preview, turns: turns.map(describeTurn) } }
  }

  return {
    plan,
    isPlain,
    /** What one turn, or all of the conversation's that are not undone, have changed, in the direction that they did. */
    async planRevert(conversation: Conversation, turn?: number): Promise<SafeChanges & { root: string }> {
      const undone = isUndone(conversation.root)
      const turns =
        turn === undefined ? changedTurnsInWorkFolder(db, conversation).filter((one) => !undone(one)) : [turn]
      const root = findTurn(db, turns[0] ?? 0)?.root ?? conversation.root
      const { encoding } = settingsFor(storage, conversation.root).settings
      return { ...(await planRevert(storage, root, turns, encoding)), root }
    },
    /** Throws a `UserError` if writing `changes`, the part of a revert that the user chose, could lose something. */
    async assertSafe(root: string, safeguards: Safeguards, changes: ChangeSet): Promise<void> {
      const written = new Set(changes.map(({ path }) => showPath(root, path)))
      for (const { paths, reason } of safeguards.staying) {
        const path = paths.find((one) => written.has(one))
        if (path !== undefined) throw new UserError('undo.mustStay', { path, reason: say(reason) })
      }
      await assertSafe(blobs, root, safeguards, changes)
    },
    /** Hears of a slow undo or redo, and with no progress that it is over. Returns the function that unsubscribes. */
    onProgress(listener: (conversationId: string, progress?: UndoProgress) => void): () => void {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    /** The project's turns with changes, the latest first. */
    list: (root: string): ListedTurn[] =>
      [...turnsWithChanges(root)].map(({ turn, undoneAt, isCovered }) => ({
        ...describeTurn(turn),
        state: undoneAt ? 'undone' : isCovered ? 'done' : 'uncovered',
      })),
    /** The project's latest turn with changes that is not undone, or the one that was undone last. */
    next(root: string, direction: Direction): number {
      const undos = [...movesIn(db, root)].filter(
        ([turn, move]) => move.direction === 'undo' && findTurn(db, turn)?.root === root,
      )
      if (direction === 'redo') {
        const [last] = undos.sort(([, one], [, other]) => other.id - one.id)
        if (last) return last[0]
      } else {
        for (const { turn, lastRow, undoneAt, isCovered } of turnsWithChanges(root)) {
          // The user has heard that this turn cannot be undone, and has gone on to an earlier one.
          const isPassed = !isCovered && undos.some(([earlier, { id }]) => earlier < turn && id > lastRow)
          if (!undoneAt && !isPassed) return turn
        }
      }
      throw new UserError(`undo.nothing.${direction}`, { root })
    },
    /** The paths that keep their changes if the conversation goes back to that entry. */
    pathsChangedSince: (conversationId: string, entryId: number): string[] =>
      changesSince(db, undoable(conversationId), entryId).paths,
    /** Plans the undo of every turn from that entry on, or gives undefined if none has changed a file. */
    async planRewind(conversationId: string, entryId: number): Promise<UndoPlan | undefined> {
      const turns = turnsChangedSince(db, undoable(conversationId), entryId)
      return turns.length > 0 ? plan('undo', turns) : undefined
    },
    /** Writes `changes`, which are the plan's or what the user made of them, and tells the model. */
    async apply(planned: UndoPlan, changes = planned.changes): Promise<{ rewound?: Message }> {
      const { conversationId, root, undo } = planned
      const move = { direction: undo.direction, turns: undo.turns.map(({ id }) => id) }
      const conversation = undoable(conversationId)
      assertPossible(root, move.direction, move.turns)
      await assertSafe(blobs, root, planned.safeguards, changes)
      const told: EntryBody[] = []
      const onRecovery = (text: Phrase): void => void told.push({ type: 'notice', level: 'warning', text })
      const { encoding } = settingsFor(storage, conversation.root).settings
      const options = { turn: move.turns[0] ?? 0, move, encoding, holder: 'an undo', onRecovery }
      const written = await reporting(conversationId, 'writing', (onProgress) =>
        commit(storage, changes, { ...options, onProgress }),
      ).catch((error: unknown) => {
        throw new UserError('undo.cannotCommit', { cause: reasonOf(error) })
      })
      if (written.changes.length === 0) recordEmptyMove(db, move)
      told.push(feedbackOn(planned, written.changes, conversation))
      if (undo.rewindsTo !== undefined) return { rewound: history.rewind(conversationId, undo.rewindsTo, told) }
      for (const body of told) history.append(conversationId, body)
      return {}
    },
    /** Lists the conversation's undone turns in the order in which they were undone. */
    undoneTurns({ id, root }: Conversation): number[] {
      const moves = movesIn(db, root)
      const undoneAt = (turn: number): number => moves.get(turn)?.id ?? 0
      return changedTurnsOf(db, id)
        .filter(isUndone(root))
        .sort((one, other) => undoneAt(one) - undoneAt(other))
    },
  }
}
