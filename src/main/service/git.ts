// The channels for comparing with git, committing and publishing.
import type { gitChannels } from '@shared/channels/git'
import { showPath } from '../workspace/paths'
import type { Handlers } from './window-state'

export const gitHandlers: Handlers<keyof typeof gitChannels> = {
  'git.compare': ({ core, rootOf }, { projectId, against }) => core.compare(rootOf(projectId), against),
  async 'commit.plan'({ commitSession, conversationWith, draftWatch }, { conversationId }) {
    const conversation = conversationWith(conversationId)
    const show = (path: string): string => showPath(conversation.root, path)
    return commitSession.run(conversation, async (commits) => {
      const plan = await draftWatch.inOrder(conversation.draftId, () => commits.plan())
      return {
        planId: commitSession.remember(conversation, plan),
        files: await commits.describe(plan),
        questions: plan.files.flatMap(({ path, question }) => (question ? { path: show(path), reason: question } : [])),
        omitted: plan.omitted.map(({ path, reason }) => ({ path: show(path), reason })),
        branch: plan.branch,
        needsBranch: plan.draftTop !== undefined,
      }
    })
  },
  'commit.draftMessage': ({ commitSession, refreshView }, choice) =>
    commitSession.runOnPlan(choice, (commits, plan) => commits.draftMessage(plan)).finally(refreshView),
  'commit.make': ({ commitSession, refreshView }, { message, branch, ...choice }) =>
    commitSession.runOnPlan(choice, (commits, plan) => commits.commit(plan, { message, branch })).finally(refreshView),
  'commit.pushTarget': ({ commitSession, conversationWith }, { conversationId, branch }) =>
    commitSession.run(conversationWith(conversationId), (commits) => commits.pushTarget(branch)),
  'commit.push': ({ commitSession, conversationWith }, { conversationId, branch }) =>
    commitSession.run(conversationWith(conversationId), (commits) => commits.push(branch)),
  'commit.draftPullRequest': ({ commitSession, conversationWith }, { conversationId, branch }) =>
    commitSession.run(conversationWith(conversationId), (commits) => commits.draftPullRequest(branch)),
  'commit.openPullRequest': ({ commitSession, conversationWith }, { conversationId, ...request }) =>
    commitSession.run(conversationWith(conversationId), (commits) => commits.openPullRequest(request)),
  'commit.stop': ({ commitSession }) => commitSession.stop(),
}
