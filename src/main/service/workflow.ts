// The channels for designs, plans and reviews, and for the gates between them.
import type { Gate, workflowChannels } from '@shared/channels/workflow'
import { UserError } from '@shared/errors'
import type { Handover } from '@shared/workflow'
import type { Workflow } from '../workflow'
import type { Handlers } from './window-state'

function handoverAt(workflow: Workflow, root: string, path: string, gate: Gate): Handover {
  switch (gate.action) {
    case 'approve':
      return workflow.approve(root, path, gate.version)
    case 'revise':
      return workflow.revise(root, path, gate.request)
    case 'fix':
      return workflow.fix(root, path, gate.version, gate.findingIds)
  }
}

export const workflowHandlers: Handlers<keyof typeof workflowChannels> = {
  'workflow.documents': ({ core, workFolderOf }, place) => core.workflow.documents(workFolderOf(place)),
  'workflow.save': ({ core, workFolderOf, refresh }, { path, version, text, ...place }) =>
    core.workflow.save(workFolderOf(place), path, version, text).finally(refresh),
  async 'workflow.pass'(state, { projectId, conversationId, path, gate, ...choices }) {
    // Before the approval is recorded, since no turn could follow it.
    if (conversationId && state.conversationWith(conversationId).running)
      throw new UserError('error.conversationRunning')
    const root = state.workFolderOf({ projectId, conversationId })
    const { mode, text, todos } = handoverAt(state.core.workflow, root, path, gate)
    await state.startTurn({ projectId, conversationId, message: { text }, mode, ...choices }, todos)
  },
  'agent.entries': ({ core }, { conversationId }) => core.entries(conversationId),
}
