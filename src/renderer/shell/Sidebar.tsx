import { BookMarked, Settings, SquarePen } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { act } from '../state/app'
import { setSettingsOpen, useLayout } from '../state/layout'
import { RunningCommands } from '../terminal/RunningCommands'
import { CommandButton } from './CommandButton'
import { ConversationList } from './ConversationList'
import { withShortcut } from './keys'
import { ProjectSwitcher } from './ProjectSwitcher'

export function Sidebar({
  overview,
  project,
  conversationId,
}: {
  overview: Overview
  project: Project
  conversationId?: string
}) {
  const isOverlay = useLayout((state) => state.sidebarOpen)
  const sidebar = useRef<HTMLElement>(null)
  useEffect(() => {
    if (isOverlay) sidebar.current?.querySelector('button')?.focus()
  }, [isOverlay])

  return (
    <nav ref={sidebar} className="sidebar" aria-label={t('ui.conversations')}>
      <div className="sidebar-top">
        <ProjectSwitcher project={project} projects={overview.projects} />
        <CommandButton command="newConversation" icon={SquarePen} label={t('ui.newConversation')} />
      </div>
      <h2 className="sidebar-heading">{t('ui.conversations')}</h2>
      <ConversationList conversations={overview.conversations} openId={conversationId} />
      <RunningCommands />
      <button
        className="item"
        title={withShortcut(t('do.memory'), 'memory')}
        onClick={() => act('memory.open', undefined)}
      >
        <BookMarked aria-hidden />
        {t('do.memory')}
      </button>
      <button className="item" onClick={() => setSettingsOpen(true)}>
        <Settings aria-hidden />
        {t('ui.settings')}
      </button>
    </nav>
  )
}
