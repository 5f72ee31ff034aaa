// From what a conversation has written to the commit that holds just that, and the index that goes with it.
import { dirname, join } from 'node:path'
import pLimit from 'p-limit'
import type { Conversation } from '@shared/conversation'
import { UserError } from '@shared/errors'
import type { CommitOmission, CommitQuestion } from '@shared/git'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { findTurn } from '../../store/conversations'
import type { Database } from '../../store/database'
import { readEntries } from '../../store/entries'
import { nameIn } from '../../workspace/draft-places'
import { repositoryIn } from '../../workspace/git-folders'
import { gitRootOf, isWithin, listPaths, lstatIfReachable, realPathIfAny, upwards } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { changedTurnsOf } from '../../workspace/write/journal'
import { ABSENT, captureState, isOpaque, sameContent, sameState } from '../../workspace/write/state'
import { repositoryState } from '../checkpoint/repository'
import { readContents } from '../checkpoint/store'
import { ignoredAmong } from '../ignored'
import { gitFolderAround } from '../undo/repositories'
import { movesIn, rowsOf, stepsOf, type Move } from '../undo/turns'
import {
  entriesOfCommit,
  entriesOfIndex,
  MODE,
  statesOfEntries,
  withClean,
  type GitEntries,
  type GitEntry,
} from './objects'
import { createOwnHunks, type Step } from './own-hunks'
import { fromRecords } from './records'
import { gitAnswer, gitBytes, type UserRepository } from './user-git'

const FILES_AT_ONCE = 8

interface PlannedFile {
  path: string
  /** From the top of the repository. */
  name: string
  movedFrom?: string
  /** What `HEAD` has, and what the commit will. All states here are in git's form. */
  before: PathState
  after: PathState
  /** What the index has now, and what it will have. */
  indexEntry?: GitEntry
  staged: PathState
  question?: CommitQuestion
}

export interface CommitPlan {
  top: string
  /** Absent in a repository without a commit. */
  head?: string
  branch?: string
  encoding: string
  files: PlannedFile[]
  omitted: { path: string; reason: CommitOmission }[]
  /** The copy of `top` in a draft, if some of the work is still there. */
  draftTop?: string
}

export interface PlanRequest {
  conversation: Conversation
  encoding: string
  /** What the conversation's draft has changed, and has not applied. */
  draft?: { top: string; changes: ChangeSet }
}

/** Throws while git is in the middle of something that a commit would finish or disturb. */
export function assertNoOperation(top: string): void {
  const operation = repositoryState(top)?.operation
  if (operation)
    throw new UserError('git.unfinished', { operation: operation === 'squash' ? 'merge --squash' : operation })
}

/** The paths that the undo has taken all the way back. The user may have left files or hunks out of it. */
function undonePaths(db: Database, undo: Move): Set<string> {
  const steps = rowsOf(db, undo.turns).flatMap((row) => row.steps)
  const originals = new Map(steps.toReversed().map(({ path, before }) => [path, before]))
  const isOriginal = ({ path, after }: Change): boolean => sameContent(after, originals.get(path) ?? after)
  return new Set(
    stepsOf(db, undo)
      .filter(isOriginal)
      .map(({ path }) => path),
  )
}

/** What the conversation wrote in the user's folder, as far as it is not undone. */
async function journalledSteps({ db, blobs }: Storage, { id, root }: Conversation): Promise<Step[]> {
  const moves = movesIn(db, root)
  const turns = changedTurnsOf(db, id).filter((turn) => findTurn(db, turn)?.root === root)
  const steps = turns
    .flatMap((turn) => {
      const move = moves.get(turn)
      const undone = move?.direction === 'undo' ? undonePaths(db, move) : new Set()
      return rowsOf(db, [turn]).map((row) => ({
        ...row,
        steps: row.steps.filter((step) => !undone.has(step.path) && !step.isBuildOutput),
      }))
    })
    .filter(({ owner }) => owner === null)
    .sort((one, other) => one.id - other.id)
    .flatMap((row) => row.steps.map((step) => ({ ...step, at: row.createdAt, isDoubtful: row.doubt !== undefined })))
  await readContents(blobs, steps)
  return steps
}

/** When the conversation's own commits were made, by their ids. */
const ownCommitTimes = ({ db }: Storage, { id }: Conversation): Map<string, number> =>
  new Map(
    readEntries(db, id).flatMap((entry) =>
      entry.type === 'feedback' && entry.commit ? [[entry.commit, entry.createdAt] as const] : [],
    ),
  )

/**
 * When each name was last committed since `since`. Git counts in seconds, so for a commit that is not among `exactTimes`
 * this is the earliest of the end of that second, the time of its object's file, and that of a later commit which is.
 */
async function commitTimes(
  repository: UserRepository,
  since: number,
  exactTimes: Map<string, number>,
): Promise<Map<string, number>> {
  const seconds = Math.floor(Math.min(since, Date.now()) / 1000)
  const args = [
    'log',
    '--no-show-signature',
    `--since=@${seconds - 1}`,
    '--format=%x01%H %at',
    '--name-only',
    '--no-renames',
    '-z',
  ]
  const times = new Map<string, number>()
  let time = 0
  let latestPossible = Infinity
  const objects = join(repositoryIn(repository.top)?.commonFolder ?? '', 'objects')
  for (const record of fromRecords(await gitBytes(repository, args))) {
    const name = record.replace(/^\n/, '')
    if (record.startsWith('\x01')) {
      const [id = '', second] = record.slice(1).split(' ')
      latestPossible = exactTimes.get(id) ?? latestPossible
      const writtenAt = lstatIfReachable(join(objects, id.slice(0, 2), id.slice(2)))?.mtimeMs ?? Infinity
      time = exactTimes.get(id) ?? Math.min(latestPossible, writtenAt, (Number(second) + 1) * 1000)
    } else times.set(name, Math.max(time, times.get(name) ?? 0))
  }
  return times
}

/** Sorts the changed paths into those that git can commit and those that it cannot. Ignored ones are in neither. */
async function selectPaths(top: string, byPath: Map<string, Step[]>, committed: GitEntries, index: GitEntries) {
  const hasContent = ({ kind }: PathState): boolean => kind !== 'folder' && kind !== 'absent'
  const candidates = [...byPath].flatMap(([path, steps]) => {
    const isFile = steps.some(({ before, after }) => hasContent(before) || hasContent(after))
    return isFile && isWithin(top, path) && gitFolderAround(path) === undefined ? path : []
  })
  const ignored = await ignoredAmong(top, candidates)
  const isSubmodule = (path: string): boolean =>
    [committed, index].some((entries) => entries.get(nameIn(top, path))?.mode === MODE.submodule)
  const paths: string[] = []
  const omitted: CommitPlan['omitted'] = []
  for (const path of candidates.sort()) {
    if (ignored.has(path) || index.get(nameIn(top, path))?.mark === 'overlooked') continue
    if (gitRootOf(dirname(path)) !== top || upwards(path).some(isSubmodule))
      omitted.push({ path, reason: 'innerRepository' })
    else if (byPath.get(path)?.some(isOpaque)) omitted.push({ path, reason: 'unread' })
    else paths.push(path)
  }
  return { paths, omitted }
}

/** A file that was moved holds whatever the user had left uncommitted at its old place. */
function markMoves(files: PlannedFile[], byPath: Map<string, Step[]>, hadUsersWork: (path: string) => boolean): void {
  for (const file of files.filter(({ before }) => before.kind === 'absent')) {
    const sources = new Set([file.path])
    for (const path of sources)
      for (const { movedFrom } of byPath.get(path) ?? []) if (movedFrom) sources.add(movedFrom)
    sources.delete(file.path)
    file.movedFrom = [...sources].at(-1)
    if ([...sources].some(hadUsersWork)) file.question ??= 'entangled'
  }
}

export async function planCommit(
  storage: Storage,
  repository: UserRepository,
  request: PlanRequest,
): Promise<CommitPlan> {
  const { blobs } = storage
  const { top } = repository
  const { conversation, encoding, draft } = request
  assertNoOperation(top)
  const head = await gitAnswer(repository, 'rev-parse', '--quiet', '--verify', 'HEAD')
  const inDraft = new Map(draft?.changes.map((change) => [change.path, { ...change, at: Infinity, isDoubtful: false }]))
  const steps = [...(await journalledSteps(storage, conversation)), ...inDraft.values()]
  const byPath = Map.groupBy(steps, ({ path }) => path)
  const [committed, index, times, hasModes] = await Promise.all([
    entriesOfCommit(repository, head),
    entriesOfIndex(repository),
    head ? commitTimes(repository, steps[0]?.at ?? Infinity, ownCommitTimes(storage, conversation)) : undefined,
    gitAnswer(repository, 'config', '--type=bool', 'core.fileMode').then((value) => value !== 'false'),
  ])
  const { paths, omitted } = await selectPaths(top, byPath, committed, index)
  const names = paths.map((path) => nameIn(top, path))
  const unmerged = paths.filter((path) => index.get(nameIn(top, path))?.mark === 'unmerged')
  if (unmerged.length > 0) throw new UserError('git.unmerged', { paths: listPaths(conversation.root, unmerged) })
  const inHead = await statesOfEntries(
    repository,
    blobs,
    names.map((name) => committed.get(name)),
  )
  const inIndex = await statesOfEntries(
    repository,
    blobs,
    names.map((name) => index.get(name)),
  )
  const { carry, stepsMissingIn } = createOwnHunks(blobs, encoding)

  async function stateNow(path: string): Promise<PathState> {
    const isUnderLink = realPathIfAny(top, dirname(path)) !== dirname(path)
    return inDraft.get(path)?.after ?? (isUnderLink ? ABSENT : captureState(blobs, path))
  }

  /** The paths that held nothing but what was committed, until the conversation's steps that are still to commit. */
  const pristine = new Set<string>()
  const files = await withClean(repository, blobs, names, async (cleanFile) => {
    async function planFile(path: string, at: number): Promise<PlannedFile[]> {
      const name = nameIn(top, path)
      const before = inHead[at] ?? ABSENT
      const clean = (state: PathState): Promise<PathState> =>
        cleanFile(name, hasModes || state.kind !== 'file' ? state : { ...state, mode: undefined }, before)
      const all: Step[] = []
      for (const step of byPath.get(path) ?? [])
        all.push({ ...step, before: await clean(step.before), after: await clean(step.after) })
      const current = await clean(await stateNow(path))
      const own = await stepsMissingIn(before, all, times?.get(name) ?? 0)
      if (sameContent(own[0]?.before ?? before, before)) pristine.add(path)
      const last = own.at(-1)
      if (!last) return []
      // The user has since renamed or removed what the conversation wrote, or put back what it removed.
      if ((last.after.kind === 'absent') !== (current.kind === 'absent')) {
        const isSettled = before.kind === 'absent' && (times?.get(name) ?? 0) > last.at
        if (current.kind === 'absent' && !isSettled) omitted.push({ path, reason: 'gone' })
        return []
      }
      const toCommit = await carry(own, current, before)
      if (sameState(toCommit.state, before)) return []

      // `git add -N` stages an empty file.
      const indexed = inIndex[at] ?? ABSENT
      const staged = before.kind === 'absent' && indexed.kind === 'file' && indexed.size === 0 ? ABSENT : indexed
      let toStage = sameState(staged, before) ? toCommit : await carry(own, current, staged)
      // The user may have staged the conversation's earlier work.
      if (toStage.isEntangled && toStage !== toCommit) {
        const unstaged = await stepsMissingIn(staged, own, Infinity)
        if (unstaged.length > 0) toStage = await carry(unstaged, current, staged)
      }
      const isEntangled = toCommit.isEntangled || toStage.isEntangled
      const question = own.some(({ isDoubtful }) => isDoubtful) ? 'doubtful' : isEntangled ? 'entangled' : undefined
      return [
        { path, name, before, after: toCommit.state, indexEntry: index.get(name), staged: toStage.state, question },
      ]
    }
    return (await pLimit(FILES_AT_ONCE).map(paths, planFile)).flat()
  })
  markMoves(files, byPath, (path) => !pristine.has(path))
  return {
    top,
    head,
    branch: repositoryState(top)?.branch,
    encoding,
    files,
    omitted: omitted.sort((one, other) => (one.path < other.path ? -1 : 1)),
    draftTop: inDraft.size > 0 ? draft?.top : undefined,
  }
}
