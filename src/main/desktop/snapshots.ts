// What a window is sent whole: the overview, and the latest part of a conversation.
import type { Conversation, Project } from '@shared/conversation'
import type { Overview, Transcript } from '@shared/ipc'
import type { Core } from '../app/core'
import { chosenModelName } from '../models'
import { shownExhibits } from './exhibits'
import type { Place } from './place'
import { settingsProblems, settingsView } from './settings'
import type { ConversationManager } from '../conversation/manager'

interface Sources {
  core: Core
  turns: ConversationManager
  place: Place
  /** Called when extensions that were still loading have loaded. */
  refresh: () => void
}

function listed(turns: ConversationManager, conversation: Conversation): Overview['conversations'][number] {
  const runsElsewhere = conversation.running && !turns.live(conversation.id)
  const activity = runsElsewhere ? 'running' : turns.activity(({ id }) => id === conversation.id)
  return { ...conversation, activity, runsElsewhere }
}

export function overviewOf({ core, turns, place, refresh }: Sources, project?: Project): Overview {
  const loaded = core.settings(project?.root)
  const { settings, file } = loaded
  const { tools, warnings } = core.extensions.current(project?.root, refresh)
  loaded.warnings.push(...warnings)
  return {
    project,
    projects: core
      .recentProjects()
      .map((recent) => ({ ...recent, activity: turns.activity(({ projectId }) => projectId === recent.id) })),
    conversations: project ? core.conversations(project.id).map((one) => listed(turns, one)) : [],
    model: chosenModelName(settings),
    theme: settings.theme,
    locale: loaded.own.locale,
    editor: settings.editor,
    settingsFile: file,
    isSettingsFileBroken: loaded.unreadable && core.settings().unreadable,
    settingsProblems: settingsProblems(loaded),
    settings: settingsView(core, loaded, tools, project?.root),
    exhibits: shownExhibits(),
    firstOpening: project !== undefined && !place.introduced.includes(project.root),
  }
}

export function transcriptOf({ core, turns }: Sources, id?: string): Transcript | undefined {
  const conversation = id && core.conversation(id)
  if (!conversation) return undefined
  return {
    conversationId: id,
    ...core.history.page(id),
    changedTurns: core.history.changedTurns(id),
    undoneTurns: core.undo.undoneTurns(conversation),
    usage: core.history.usageByTurn(id),
    ...core.workflow.stateOf(id),
    live: turns.live(id),
  }
}
