// Writes between a draft and the folder, in either direction, and moves the draft's base on with the same commit.
import type { EntryBody, Remarks } from '@shared/conversation'
import type { DraftUpdate } from '@shared/drafts'
import { UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { PathState } from '@shared/views'
import type { ChangeSet } from '../../api/files'
import { truncate } from '../../api/limits'
import { reasonOf, ToolError } from '../../api/tool'
import { insertTurn } from '../../store/conversations'
import { baseVersionOf, detachSync, insertSync, type SyncKind } from '../../store/drafts'
import type { DraftPlaces } from '../../workspace/draft-places'
import { settingsFor } from '../../workspace/grants'
import { showPath } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { commit } from '../../workspace/write/commit'
import { withLocks } from '../../workspace/write/locks'
import { sameState } from '../../workspace/write/state'
import { withoutImpliedFolders } from '../describe'
import { baseStatesOf, movedBase } from './net'
import { baseAfter, type DraftPlan, type PartlyApplied } from './plan'
import { MARKERS, planUpdate } from './update'

/** Another process may be comparing or writing a large draft. */
const LOCK_WAIT_MS = 60_000

/** A plan, or what the user has made of it in a review. */
export interface Application extends Pick<DraftPlan, 'changes' | 'draftChanges'> {
  /** That of the plan. Without it, the application does not depend on the base. */
  baseVersion?: string
  /** The real paths of which nothing, or only a part, is in `changes`. */
  leftOut?: Map<string, PartlyApplied | undefined>
  /** What the model is told of the review. */
  report?: string
  remarks?: Remarks
  /** The turn to journal it under, where a review has had to name that beforehand. */
  turn?: number
}

type Append = (conversationId: string, body: EntryBody, turn?: number) => void

interface Sync {
  kind: SyncKind
  turn: number
  changes: ChangeSet
  base: [path: string, state: PathState][]
  encoding: string
}

/** Lets one process at a time move a draft's base. */
const withBaseLock = <T>({ db }: Storage, places: DraftPlaces, kind: SyncKind, work: () => Promise<T>): Promise<T> =>
  withLocks(db, [places.baseFile], { holder: 'a draft', timeoutMs: LOCK_WAIT_MS }, work).catch((error: unknown) => {
    throw error instanceof ToolError ? new UserError(`draft.cannot.${kind}`, { cause: reasonOf(error) }) : error
  })

/** Gives the notices about other commits that had to be recovered first. */
async function writeSync(storage: Storage, places: DraftPlaces, sync: Sync): Promise<EntryBody[]> {
  const { db } = storage
  const { kind, turn, changes, base, encoding } = sync
  const notices: EntryBody[] = []
  const onRecovery = (text: Phrase): void => void notices.push({ type: 'notice', level: 'warning', text })
  const id = insertSync(db, places.id, kind, baseStatesOf(places, base), turn)
  const written = await commit(storage, changes, { turn, encoding, holder: 'a draft', onRecovery }).catch(
    (error: unknown) => {
      throw new UserError(`draft.cannot.${kind}`, { cause: reasonOf(error) })
    },
  )
  if (written.changes.length === 0) detachSync(db, id)
  return notices
}

function isInBase(storage: Storage, places: DraftPlaces, base: Sync['base']): boolean {
  const moved = movedBase(storage, places.id)
  return Object.entries(baseStatesOf(places, base)).every(([name, state]) => {
    const known = moved.get(name)
    return known !== undefined && sameState(known, state)
  })
}

const listOf = (root: string, changes: ChangeSet): string[] =>
  withoutImpliedFolders(changes).map(({ path }) => showPath(root, path))

export async function applyDraft(
  storage: Storage,
  places: DraftPlaces,
  conversationId: string,
  application: Application,
  append: Append,
): Promise<void> {
  const { db, blobs } = storage
  const { changes, draftChanges, baseVersion, leftOut, report = '', remarks } = application
  const { turn = insertTurn(db, conversationId) } = application
  const { encoding } = settingsFor(storage, places.projectRoot).settings
  const base = await baseAfter(blobs, draftChanges, leftOut ?? new Map<string, undefined>(), encoding)
  const notices = await withBaseLock(storage, places, 'apply', async () => {
    if (baseVersion === undefined || baseVersion === baseVersionOf(db, places.id))
      return writeSync(storage, places, { kind: 'apply', turn, changes, base, encoding })
    // Another process has applied the same work. Only a review may hold more than that: what the user chose and typed.
    if (!leftOut && isInBase(storage, places, base)) return undefined
    throw new UserError('draft.stale')
  })
  if (!notices) return
  const paths = listOf(places.projectRoot, changes)
  if (paths.length === 0 && !report) return
  const lines = [
    paths.length > 0
      ? `The user has applied your draft's changes to these files in their own folder: ${paths.slice(0, 50).join(', ')}.`
      : 'The user has reviewed your draft, and applied nothing.',
    ...(report ? ['Your draft still holds all that you wrote. What follows is about their folder.', report] : []),
  ]
  const title =
    paths.length > 0 ? phrase('draft.feedback.applied', { count: paths.length }) : phrase('draft.feedback.reviewed')
  const feedback: EntryBody = { type: 'feedback', title, text: truncate(lines.join('\n')), remarks }
  for (const body of [...notices, feedback]) append(conversationId, body, turn)
}

export async function updateDraft(
  storage: Storage,
  places: DraftPlaces,
  conversationId: string,
  marks: boolean,
  append: Append,
): Promise<DraftUpdate> {
  const { root, projectRoot } = places
  const { encoding } = settingsFor(storage, projectRoot).settings
  const { changes, conflicts, notices } = await withBaseLock(storage, places, 'update', async () => {
    const plan = await planUpdate(storage, places, marks, encoding)
    const turn = insertTurn(storage.db, conversationId, root)
    return { ...plan, notices: await writeSync(storage, places, { ...plan, kind: 'update', turn, encoding }) }
  })
  const written = new Set(listOf(root, changes))
  const conflicting = conflicts.map((path) => showPath(root, path))
  const outcome: DraftUpdate = {
    updated: [...written].filter((path) => !conflicting.includes(path)),
    marked: conflicting.filter((path) => written.has(path)),
    conflicts: conflicting.filter((path) => !written.has(path)),
  }
  if (written.size === 0) return outcome
  const lines = [
    "The user has brought their folder's newer changes into your draft.",
    outcome.marked.length > 0 &&
      `Their changes and yours collide in: ${outcome.marked.join(', ')}. Each such place holds your lines after "${MARKERS.start}" and theirs before "${MARKERS.end}". Settle each so that both intents are kept, and remove the markers.`,
    outcome.updated.length > 0 && `Read these again before you rely on them: ${outcome.updated.join(', ')}`,
  ]
  const title = phrase('draft.feedback.updated', { count: written.size })
  const feedback: EntryBody = { type: 'feedback', title, text: truncate(lines.filter(Boolean).join('\n')) }
  for (const body of [...notices, feedback]) append(conversationId, body)
  return outcome
}
