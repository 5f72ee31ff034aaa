// Commits of a conversation's changes, and their way to a forge, as both front ends use them.
import { join } from 'node:path'
import type { Conversation } from '@shared/conversation'
import { attempt, UserError } from '@shared/errors'
import type { CommitRefusal, Committed } from '@shared/git'
import { phrase } from '@shared/i18n'
import type { FileDiff } from '@shared/views'
import type { ChangeSet } from '../api/files'
import { describeChanges } from '../changes/describe'
import { unifiedDiff } from '../changes/draft/diff'
import { makeCommit } from '../changes/git/commit'
import { baseBranchOf } from '../changes/git/compare'
import type { PullRequest } from '../changes/git/forge'
import { planCommit, type CommitPlan } from '../changes/git/plan'
import { openPullRequest, push, pushTargetOf, remoteOf } from '../changes/git/publish'
import { gitAnswer, userRepository, type UserRepository } from '../changes/git/user-git'
import type { Services } from '../runtime/lifetimes'
import { idleConversation } from '../store/conversations'
import { followGrants, settingsFor } from '../workspace/grants'
import { createPathJudge } from '../workspace/path-permissions'
import { gitRootOf, listPaths, showPath } from '../workspace/paths'
import { draftText } from './commit-text'
import type { History } from './history'

const EXAMPLE_MESSAGES = 12
const LOG = ['log', '--no-show-signature', '--no-merges', '--format=%B---']

export type Commits = ReturnType<typeof createCommits>

const changesOf = ({ files }: CommitPlan): ChangeSet =>
  files.map(({ path, before, after, movedFrom }) => ({ path, before, after, movedFrom }))

/** `signal` stops whatever is under way: git with its hooks, or the model. */
export function createCommits(services: Services, history: History, conversation: Conversation, signal: AbortSignal) {
  const { storage, terminal, drafts, checkpoints } = services
  const { db, blobs, home } = storage
  const { root } = conversation
  const { encoding } = settingsFor(storage, root).settings
  const listFiles = (files: { path: string }[]): string =>
    listPaths(
      root,
      files.map(({ path }) => path),
    )

  async function openRepository(): Promise<UserRepository> {
    const top = gitRootOf(root)
    if (!top) throw new UserError('git.noRepository', { root })
    return userRepository(top, await terminal.loginVariables(), signal)
  }

  async function unappliedWork(draftId: string | undefined, top: string) {
    if (draftId === undefined || !drafts.find(draftId)) return undefined
    const places = drafts.places(draftId)
    return { top: places.projectTop === top ? places.top : top, changes: await drafts.changes(draftId) }
  }

  return {
    /** Throws a `UserError` while the conversation runs, and if it has nothing to commit. */
    async plan(): Promise<CommitPlan> {
      const { draftId } = idleConversation(db, conversation.id)
      const repository = await openRepository()
      await checkpoints.recover()
      const draft = await unappliedWork(draftId, repository.top)
      const plan = await planCommit(storage, repository, { conversation, encoding, draft })
      if (plan.files.length > 0) return plan
      const paths = listFiles(plan.omitted)
      throw new UserError(paths ? 'git.onlyOmitted' : 'git.nothing', { title: conversation.title, paths })
    },

    describe: (plan: CommitPlan): Promise<FileDiff[]> => describeChanges({ root, blobs, encoding }, changesOf(plan)),

    async draftMessage(plan: CommitPlan): Promise<string> {
      const judge = createPathJudge('', { ...followGrants(storage, root)(), root, home, fullOutputs: new Set() })
      const isWithheld = (path = root): boolean => judge.isSecret(path) || judge.file('read', path).verdict === 'deny'
      const shown = changesOf(plan).filter(({ path, movedFrom }) => !isWithheld(path) && !isWithheld(movedFrom))
      // The names come first, since the end of a long diff is cut.
      const diff = `${listFiles(shown)}\n\n${(await unifiedDiff(blobs, plan.top, shown)).toString()}`
      const log = (await gitAnswer(await openRepository(), ...LOG, `--max-count=${EXAMPLE_MESSAGES}`)) ?? ''
      return draftText(storage, conversation, { of: 'message', log, diff }, signal)
    },

    /** Commits every file of the plan, so the caller leaves out those that the user has not agreed to. Tells the model. */
    async commit(plan: CommitPlan, request: { message: string; branch?: string }): Promise<Committed | CommitRefusal> {
      idleConversation(db, conversation.id)
      const made = await makeCommit(await openRepository(), blobs, plan, request)
      if ('output' in made) return made
      const id = made.id.slice(0, 7)
      const branch = request.branch ?? plan.branch
      const place = request.branch === undefined ? '' : ` on the new branch ${request.branch}, which is not checked out`
      const text = `The user committed your changes as ${id}${place}: ${listFiles(plan.files)}`
      const title = phrase('git.feedback', { id, subject: request.message.trim().split('\n', 1)[0] ?? '' })
      // The commit stands even if a turn has begun meanwhile, or the disk is full.
      attempt(() => history.append(conversation.id, { type: 'feedback', title, text, commit: made.id, branch }))
      return { id, branch, changedByHook: made.changedByHook.map((name) => showPath(root, join(plan.top, name))) }
    },

    pushTarget: async (branch: string) => pushTargetOf(await openRepository(), branch),

    push: async (branch: string) => push(await openRepository(), branch),

    async draftPullRequest(branch: string): Promise<string> {
      const repository = await openRepository()
      const base = await baseBranchOf(root, signal, await remoteOf(repository, branch))
      const log = (await gitAnswer(repository, ...LOG, `${base?.ref ?? 'HEAD'}..refs/heads/${branch}`, '--')) ?? ''
      return draftText(storage, conversation, { of: 'pullRequest', log }, signal)
    },

    /** Pushes the branch first. */
    openPullRequest: async (request: Omit<PullRequest, 'base'>) => openPullRequest(await openRepository(), request),
  }
}
