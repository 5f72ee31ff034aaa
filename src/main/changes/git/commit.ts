// Makes a planned commit with `git commit`, on an index of its own. The user's index is written only once that has worked.
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { codeOf, UserError } from '@shared/errors'
import type { CommitRefusal } from '@shared/git'
import { renameFile } from '../../base/rename'
import type { Variables } from '../../terminal/environment'
import type { Blobs } from '../../workspace/write/blobs'
import { ABSENT } from '../../workspace/write/state'
import { repositoryState } from '../checkpoint/repository'
import {
  entriesOfCommit,
  entriesOfIndex,
  entriesOfStates,
  isSameEntry,
  statesOfEntries,
  type GitEntries,
  type GitEntry,
} from './objects'
import { createOwnHunks } from './own-hunks'
import { assertNoOperation, type CommitPlan } from './plan'
import { fromRecords, toRecords } from './records'
import { gitAnswer, gitBytes, gitText, run, type UserRepository } from './user-git'

export interface MadeCommit {
  id: string
  /** The names at which a hook has made the commit differ from the plan. */
  changedByHook: string[]
}

type Updates = [name: string, entry: GitEntry | undefined][]

/** A name at which the commit differs from the plan. */
interface Difference {
  name: string
  planned?: GitEntry
  committed?: GitEntry
}

/** What has to happen even after the user has stopped the commit. */
const unstoppable = (repository: UserRepository): UserRepository => ({
  ...repository,
  signal: new AbortController().signal,
})

const gitPath = async (repository: UserRepository, name: string): Promise<string> =>
  resolve(repository.top, await gitText(repository, ['rev-parse', '--git-path', name]))

async function updateIndex(repository: UserRepository, variables: Variables, updates: Updates): Promise<void> {
  const noId = '0'.repeat((await gitText(repository, ['hash-object', '--stdin'])).length)
  // Removals go first, since a file may take the place of a folder.
  const records = updates
    .toSorted(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined))
    .map(([name, entry]) => `${entry?.mode ?? 0} ${entry?.id ?? noId}\t${name}`)
  await gitBytes(repository, ['update-index', '-z', '--index-info'], { variables, input: toRecords(records) })
}

async function assertReady(repository: UserRepository, plan: CommitPlan): Promise<void> {
  assertNoOperation(plan.top)
  for (const name of ['GIT_AUTHOR_IDENT', 'GIT_COMMITTER_IDENT'])
    if (!(await gitAnswer(repository, 'var', name))) throw new UserError('git.noIdentity')
  const head = await gitAnswer(repository, 'rev-parse', '--quiet', '--verify', 'HEAD')
  if (head !== plan.head || repositoryState(plan.top)?.branch !== plan.branch) throw new UserError('git.stale')
}

interface Committing {
  repository: UserRepository
  blobs: Blobs
  plan: CommitPlan
  message: string
  /** What differs from `HEAD` in the commit. */
  updates: Updates
  /** A folder for temporary files. */
  scratch: string
}

/** Commits on whatever `variables` make `HEAD`. Gives what was committed beside the plan, too. */
async function runCommit(
  { repository, plan, message, updates, scratch }: Committing,
  given: Variables,
  { cwd, settings = [] }: { cwd?: string; settings?: string[] } = {},
): Promise<{ id: string; byHook: Difference[] } | CommitRefusal> {
  const variables = { ...given, GIT_INDEX_FILE: join(scratch, 'index') }
  await gitBytes(repository, ['read-tree', ...(plan.head ? ['--reset', plan.head] : ['--empty'])], { variables })
  await updateIndex(repository, variables, updates)
  const planned = await gitText(repository, ['write-tree'], { variables })
  const withUsersWork = await namesApartFromIndex(repository, { variables, cwd })
  const file = join(scratch, 'message')
  fs.writeFileSync(file, message)
  const args = [...settings, 'commit', '--quiet', '--cleanup=whitespace', `--file=${file}`]
  const { output } = await run(repository, 'git', args, { variables, cwd, mayLeaveJobs: true })

  // The exit code does not tell: git may have been stopped in a hook that runs after the commit.
  const after = unstoppable(repository)
  const now = await run(after, 'git', ['rev-parse', '--quiet', '--verify', 'HEAD'], { variables })
  const id = now.stdout.toString().trim()
  if (!id || id === plan.head) {
    if (repository.signal.aborted) throw new UserError('git.stopped')
    return { output }
  }
  if ((await gitText(after, ['rev-parse', `${id}^{tree}`])) === planned) return { id, byHook: [] }
  const byHook = differences(await entriesOfCommit(after, planned), await entriesOfCommit(after, id))
  const stillApart = await namesApartFromIndex(after, { variables, cwd })
  const takenAlong = byHook.map(({ name }) => name).filter((name) => withUsersWork.has(name) && !stillApart.has(name))
  if (takenAlong.length === 0) return { id, byHook }
  await gitBytes(after, ['update-ref', ...(plan.head ? ['HEAD', plan.head] : ['-d', 'HEAD']), id], { variables })
  throw new UserError('git.takenAlong', { paths: takenAlong.join(', ') })
}

/** The files that differ from the index or are not in it. Beside a commit's index, they hold what is not to be committed. */
async function namesApartFromIndex(repository: UserRepository, options: { variables: Variables; cwd?: string }) {
  const args = ['ls-files', '-z', '--modified', '--others', '--exclude-standard']
  return new Set(fromRecords(await gitBytes(repository, args, options)))
}

const differences = (from: GitEntries, to: GitEntries): Difference[] =>
  [...new Set([...from.keys(), ...to.keys()])]
    .filter((name) => !isSameEntry(from.get(name), to.get(name)))
    .map((name) => ({ name, planned: from.get(name), committed: to.get(name) }))

/** Makes a hook's changes in the index too, around what the user has staged. Otherwise their reversal would be staged. */
async function withHookChanges(
  { repository, blobs, plan }: Committing,
  byHook: Difference[],
  inIndex: Map<string, GitEntry | undefined>,
): Promise<Updates> {
  const after = unstoppable(repository)
  const { mergeAround } = createOwnHunks(blobs, plan.encoding)
  const updates: Updates = []
  for (const { name, planned, committed } of byHook) {
    const staged = inIndex.get(name)
    if (isSameEntry(staged, planned)) updates.push([name, committed])
    else if (planned && committed && staged && !staged.mark) {
      const states = await statesOfEntries(after, blobs, [planned, committed, staged])
      const [base = ABSENT, ours = ABSENT, theirs = ABSENT] = states
      const [merged] = await entriesOfStates(after, blobs, [await mergeAround(base, ours, theirs)])
      const { mode } = staged.mode === planned.mode ? committed : staged
      if (merged) updates.push([name, { id: merged.id, mode }])
    }
  }
  return updates
}

/** Holds git's own lock on the index, as `git commit` does, so that nothing is staged meanwhile and then overwritten. */
async function commitOnHead(committing: Committing, staged: Updates) {
  const { repository, plan, scratch } = committing
  const index = await gitPath(repository, 'index')
  const lock = `${index}.lock`
  try {
    fs.writeFileSync(lock, '', { flag: 'wx' })
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? new UserError('git.locked', { path: lock }) : error
  }
  let isReleased = false
  try {
    const entries = await entriesOfIndex(repository)
    if (plan.files.some(({ name, indexEntry }) => !isSameEntry(indexEntry, entries.get(name))))
      throw new UserError('git.stale')
    const variables = { GIT_INDEX_FILE: lock }
    // The copies keep the index's time, by which git tells whether it may trust the times of the files.
    if (fs.existsSync(index))
      for (const copy of [lock, join(scratch, 'index')]) fs.cpSync(index, copy, { preserveTimestamps: true })
    else await gitBytes(repository, ['read-tree', '--empty'], { variables })
    await updateIndex(repository, variables, staged)

    const made = await runCommit(committing, {})
    if ('output' in made) return made
    const after = unstoppable(repository)
    if (made.byHook.length > 0) {
      const inIndex = new Map([...entries, ...staged])
      await updateIndex(after, variables, await withHookChanges(committing, made.byHook, inIndex))
    }
    // New entries lack their files' times, so `git diff-index` would take those files for changed.
    await run(after, 'git', ['update-index', '-q', '--refresh'], { variables })
    renameFile(lock, index)
    isReleased = true
    return made
  } finally {
    if (!isReleased) fs.rmSync(lock, { force: true })
  }
}

/**
 * A work tree without files lends the commit a `HEAD` of its own. The hooks run where the work was done, since they
 * may need its installed packages.
 */
async function commitOnNewBranch(committing: Committing, branch: string) {
  const { repository, plan, scratch } = committing
  if (!plan.head) throw new UserError('git.noFirstCommit')
  const isValid =
    !branch.startsWith('-') &&
    branch !== 'HEAD' &&
    (await run(repository, 'git', ['check-ref-format', `refs/heads/${branch}`])).isOk
  if (!isValid) throw new UserError('git.badBranch', { branch })
  if (await gitAnswer(repository, 'rev-parse', '--quiet', '--verify', `refs/heads/${branch}`))
    throw new UserError('git.branchExists', { branch })
  const place = join(scratch, 'tree')
  const after = unstoppable(repository)
  await gitBytes(after, ['worktree', 'add', '--quiet', '--no-checkout', '--no-track', '-b', branch, place, plan.head])
  try {
    const cwd = plan.draftTop ?? plan.top
    const GIT_DIR = await gitText(repository, ['rev-parse', '--absolute-git-dir'], { cwd: place })
    // A relative `core.hooksPath` would lead to the draft's copy of the hooks.
    const settings = ['-c', `core.hooksPath=${await gitPath(repository, 'hooks')}`]
    const variables: Variables = { GIT_DIR, GIT_WORK_TREE: cwd }
    // A hook that drops `GIT_DIR`, as lint-staged does, finds the draft's repository, which lacks the commit's objects.
    if (plan.draftTop) variables.GIT_OBJECT_DIRECTORY = await gitPath(repository, 'objects')
    return await runCommit(committing, variables, { cwd, settings })
  } finally {
    await gitBytes(after, ['worktree', 'remove', '--force', place])
    // This removes the branch only if nothing was committed on it.
    await run(after, 'git', ['update-ref', '-d', `refs/heads/${branch}`, plan.head])
  }
}

/** With `branch`, the commit starts that new branch, and the folder, the index and `HEAD` stay as they are. */
export async function makeCommit(
  repository: UserRepository,
  blobs: Blobs,
  plan: CommitPlan,
  { message, branch }: { message: string; branch?: string },
): Promise<MadeCommit | CommitRefusal> {
  if (!message.trim()) throw new UserError('git.noMessage')
  if (plan.draftTop && branch === undefined) throw new UserError('git.draftNeedsBranch')
  await assertReady(repository, plan)
  async function updatesTo(side: 'after' | 'staged'): Promise<Updates> {
    const entries = await entriesOfStates(
      repository,
      blobs,
      plan.files.map((file) => file[side]),
    )
    return plan.files.map(({ name }, at) => [name, entries[at]])
  }
  const updates = await updatesTo('after')
  const scratch = fs.mkdtempSync(join(tmpdir(), 'outrigger-commit-'))
  try {
    const committing = { repository, blobs, plan, message, updates, scratch }
    const made = await (branch === undefined
      ? commitOnHead(committing, await updatesTo('staged'))
      : commitOnNewBranch(committing, branch))
    return 'output' in made ? made : { id: made.id, changedByHook: made.byHook.map(({ name }) => name) }
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}
