// What each of the app's commands does.
import type { ComponentProps } from 'react'
import { appCommands, type CommandId } from '@shared/app-commands'
import type { Conversation } from '@shared/conversation'
import type { CompareWith } from '@shared/git'
import type { Direction } from '@shared/undo'
import { answerByKey } from '../approvals/keys'
import { openFind } from '../conversation/find'
import { act, approvalIn, openConversationIn, useApp } from '../state/app'
import { runChecks } from '../state/checks'
import { draftActions } from '../state/drafts'
import { installExtension } from '../state/editor-link'
import { openCommit, showComparison } from '../state/git'
import {
  hideTerminal,
  setSettingsOpen,
  showTab,
  toggleSidebar,
  uncoverConversation,
  useLayout,
  useOverlays,
} from '../state/layout'
import { chooseNextMode } from '../state/mode'
import { closePane, goToChanges, showAllChanges, shownTab, showTerminal } from '../state/panes'
import { nextTurn, openUndo } from '../state/undo'
import { IconButton } from '../ui/Button'
import { focusComposer, focusPaneAfter } from '../ui/focus'
import { conversationActions, inListOrder, openConversation } from './conversations'
import { withShortcut } from './keys'

type Action = (() => void) | undefined

function goToComposer(): void {
  uncoverConversation()
  focusComposer()
}

function toggleTerminal(): void {
  if (!useLayout.getState().terminal) return showTerminal()
  const hadFocus = document.activeElement?.closest('.drawer')
  hideTerminal()
  if (hadFocus) focusComposer()
}

function togglePlan(): void {
  if (shownTab() !== 'plan') return void focusPaneAfter(showTab('plan'))
  closePane()
  focusComposer()
}

/** A command that makes no sense just now has no action. */
function currentActions(): Record<CommandId, Action> {
  const { overview, transcript, failure } = useApp.getState()
  const conversations = overview?.conversations ?? []
  const open = openConversationIn(useApp.getState())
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

  function onDraft(action: keyof typeof draftActions, condition: unknown = true): Action {
    const draft = open?.draft
    return when(condition, draft && !draft.isMaking ? () => draftActions[action](draft) : undefined)
  }

  function compare(against: CompareWith): Action {
    const project = overview?.branch ? overview.project : undefined
    return project && (() => void showComparison(project.id, against))
  }

  const approval = approvalIn(transcript)?.question
  const isIdle = open?.activity === 'done'

  return {
    newConversation: when(overview?.project, () => openConversation()),
    openFolder: when(overview, () => act('project.pick', undefined)),
    settings: when(overview, () => setSettingsOpen(true)),
    memory: when(overview, () => act('memory.open', undefined)),
    installExtension: when(overview, () => void installExtension()),
    doctor: when(overview ?? failure, () => useOverlays.setState({ doctor: true })),
    palette: when(overview, () => useOverlays.setState(({ palette }) => ({ palette: !palette }))),
    sidebar: when(overview?.project, toggleSidebar),
    terminal: when(overview?.project, toggleTerminal),
    plan: when(overview?.project, togglePlan),
    review: when(open, goToChanges),
    nextMode: when(overview?.project && !transcript?.live, chooseNextMode),
    changes: when(
      transcript && nextTurn(transcript, 'undo') !== undefined,
      onOpen(({ id }) => showAllChanges(id)),
    ),
    composer: when(overview?.project, goToComposer),
    find: onOpen(() => {
      uncoverConversation()
      openFind()
    }),
    stop: when(
      transcript?.live,
      onOpen(({ id }) => act('turn.stop', { conversationId: id })),
    ),
    allowOnce: when(approval, () => answerByKey('allowOnce')),
    alwaysAllow: when(approval?.kind === 'approval' && approval.rules?.length, () => answerByKey('alwaysAllow')),
    deny: when(approval, () => answerByKey('deny')),
    undoTurn: onTurn('undo'),
    redoTurn: onTurn('redo'),
    commit: when(
      overview?.branch && isIdle && (transcript?.changedTurns.length || open.draft?.files),
      onOpen(({ id }) => openCommit(id)),
    ),
    compareHead: compare('head'),
    compareBase: compare('base'),
    runChecks: when(
      isIdle,
      onOpen(({ id }) => runChecks(id)),
    ),
    reviewDraft: onDraft('review', isIdle),
    updateDraft: onDraft('update', isIdle),
    editorDraft: onDraft('editor'),
    terminalDraft: onDraft('terminal'),
    discardDraft: onDraft('discard', isIdle),
    next: step(1),
    previous: step(-1),
    rename: onOpen(conversationActions.rename),
    pin: onOpen(conversationActions.pin),
    archive: onOpen(conversationActions.archive),
    export: onOpen(conversationActions.export),
    delete: when(isIdle, onOpen(conversationActions.delete)),
  }
}

export function availableCommands(): CommandId[] {
  const actions = currentActions()
  return appCommands.map(({ id }) => id).filter((id) => actions[id])
}

export const runCommand = (id: CommandId): void => currentActions()[id]?.()

/** Does what the palette and the command's keys do, and names those keys. */
export const CommandButton = ({ command, ...props }: ComponentProps<typeof IconButton> & { command: CommandId }) => (
  <IconButton title={withShortcut(props.label, command)} onClick={() => runCommand(command)} {...props} />
)
