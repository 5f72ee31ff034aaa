import { Command, FileDiff, NotebookText, PanelLeft, SquareTerminal } from 'lucide-react'
import type { Conversation } from '@shared/conversation'
import { t } from '@shared/i18n'
import { useApp } from '../state/app'
import { nextTurn } from '../state/undo'
import { ActivityMark } from './ActivityMark'
import { CommandButton } from './CommandButton'
import { titleOf } from './conversations'
import { useSidebarShown } from './sidebar-toggle'

interface Props {
  conversation?: Conversation
  showsTerminal: boolean
  showsPlan: boolean
}

export function Header({ conversation, showsTerminal, showsPlan }: Props) {
  const sidebarShown = useSidebarShown()
  const sidebarLabel = t(sidebarShown ? 'layout.hideSidebar' : 'ui.showSidebar')
  const hasChanges = useApp(({ transcript }) => transcript && nextTurn(transcript, 'undo') !== undefined)
  const anotherWaits = useApp(
    ({ overview }) =>
      overview?.conversations.some(({ id, activity }) => activity === 'waiting' && id !== conversation?.id) ||
      overview?.projects.some(({ id, activity }) => activity === 'waiting' && id !== overview.project?.id),
  )

  return (
    <div className="bar">
      <CommandButton command="sidebar" className="sidebar-toggle" icon={PanelLeft} label={sidebarLabel} />
      {anotherWaits && !sidebarShown && <ActivityMark activity="waiting" />}
      <h1 className="grow clip">{titleOf(conversation)}</h1>
      {hasChanges && <CommandButton command="changes" icon={FileDiff} label={t('do.changes')} />}
      <CommandButton command="plan" icon={NotebookText} label={t('plan.open')} aria-pressed={showsPlan} />
      <CommandButton command="terminal" icon={SquareTerminal} label={t('ui.terminal')} aria-pressed={showsTerminal} />
      <CommandButton command="palette" icon={Command} label={t('do.palette')} />
    </div>
  )
}
