import { Command, FileDiff, NotebookText, PanelLeft, SquareTerminal } from 'lucide-react'
import type { Conversation } from '@shared/conversation'
import { t } from '@shared/i18n'
import { useApp } from '../state/app'
import { hideTerminal, showTerminal } from '../state/layout'
import { nextTurn } from '../state/undo'
import { IconButton } from '../ui/Button'
import { ActivityMark } from './ActivityMark'
import { runCommand } from './commands'
import { titleOf } from './conversations'
import { withShortcut } from './keys'
import { toggleSidebar, useSidebarShown } from './overlays'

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
      <IconButton
        className="sidebar-toggle"
        icon={PanelLeft}
        label={sidebarLabel}
        title={withShortcut(sidebarLabel, 'sidebar')}
        onClick={toggleSidebar}
      />
      {anotherWaits && !sidebarShown && <ActivityMark activity="waiting" />}
      <h1 className="grow clip">{titleOf(conversation)}</h1>
      {hasChanges && (
        <IconButton
          icon={FileDiff}
          label={t('do.changes')}
          title={withShortcut(t('do.changes'), 'changes')}
          onClick={() => runCommand('changes')}
        />
      )}
      <IconButton
        icon={NotebookText}
        label={t('plan.open')}
        title={withShortcut(t('plan.open'), 'plan')}
        aria-pressed={showsPlan}
        onClick={() => runCommand('plan')}
      />
      <IconButton
        icon={SquareTerminal}
        label={t('ui.terminal')}
        title={withShortcut(t('ui.terminal'), 'terminal')}
        aria-pressed={showsTerminal}
        onClick={() => (showsTerminal ? hideTerminal() : showTerminal())}
      />
      <IconButton
        icon={Command}
        label={t('do.palette')}
        title={withShortcut(t('do.palette'), 'palette')}
        onClick={() => runCommand('palette')}
      />
    </div>
  )
}
