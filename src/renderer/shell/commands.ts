// What each of the app's commands does.
import { appCommands, type CommandId } from '@shared/app-commands'
import type { Conversation } from '@shared/conversation'
import type { Direction } from '@shared/undo'
import { focusComposer } from '../composer/focus'
import { openFind } from '../conversation/find'
import { act, useApp } from '../state/app'
import {
  hideSide,
  hideTerminal,
  setSettingsOpen,
  showPlan,
  showTerminal,
  uncoverConversation,
  useLayout,
} from '../state/layout'
import { chooseNextMode } from '../state/mode'
import { isChangeShown, openApplied } from '../state/reviews'
import { nextTurn, openUndo } from '../state/undo'
import { conversationActions, inListOrder, openConversation } from './conversations'
import { useOverlays } from './overlays'
import { toggleSidebar } from './sidebar-toggle'

type Action = (() => void) | undefined

/** A command that makes no sense just now has no action. */
function currentActions(): Record<CommandId, Action> {
  const { overview, transcript, failure } = useApp.getState()
  const conversations = overview?.conversations ?? []
  const open = conversations.find(({ id }) => id === transcript?.conversationId)
  const when = (condition: unknown, action: Action): Action => (condition ? action : undefined)
  const onOpen = (action: (conversation: Conversation) => unknown): Action => open && (() => void action(open))

  function step(by: 1 | -1): Action {
    const listed = inListOrder(conversations)
    const place = listed.findIndex((conversation) => conversation === open)
    const target = listed.at(place < 0 ? Math.min(by, 0) : (place + by) % listed.length)
    return when(target && target !== open, () => openConversation(target?.id))
  }

  function onTurn(direction: Direction): Action {
    const turn = transcript && !transcript.live && !open?.runsElsewhere ? nextTurn(transcript, direction) : undefined
    return turn === undefined ? undefined : onOpen(({ id }) => openUndo(id, turn, direction))
  }

  return {
    newConversation: when(overview?.project, () => openConversation()),
    openFolder: when(overview, () => act('project.pick', undefined)),
    settings: when(overview, () => setSettingsOpen(true)),
    memory: when(overview, () => act('memory.open', undefined)),
    doctor: when(overview ?? failure, () => useOverlays.setState({ doctor: true })),
    palette: when(overview, () => useOverlays.setState(({ palette }) => ({ palette: !palette }))),
    sidebar: when(overview?.project, toggleSidebar),
    terminal: when(overview?.project, () =>
      useLayout.getState().terminal && !useLayout.getState().side && !isChangeShown() ? hideTerminal() : showTerminal(),
    ),
    plan: when(overview?.project, () =>
      useLayout.getState().side?.kind === 'plan' && !isChangeShown() ? hideSide() : showPlan(),
    ),
    nextMode: when(overview?.project && !transcript?.live, chooseNextMode),
    changes: when(
      transcript && nextTurn(transcript, 'undo') !== undefined,
      onOpen(({ id }) => openApplied(id)),
    ),
    composer: when(overview?.project, focusComposer),
    find: onOpen(() => {
      uncoverConversation()
      openFind()
    }),
    stop: when(
      transcript?.live,
      onOpen(({ id }) => act('turn.stop', { conversationId: id })),
    ),
    undoTurn: onTurn('undo'),
    redoTurn: onTurn('redo'),
    next: step(1),
    previous: step(-1),
    rename: onOpen(conversationActions.rename),
    pin: onOpen(conversationActions.pin),
    archive: onOpen(conversationActions.archive),
    export: onOpen(conversationActions.export),
    delete: when(open?.activity === 'done', onOpen(conversationActions.delete)),
  }
}

export function availableCommands(): CommandId[] {
  const actions = currentActions()
  return appCommands.map(({ id }) => id).filter((id) => actions[id])
}

export const runCommand = (id: CommandId): void => currentActions()[id]?.()
