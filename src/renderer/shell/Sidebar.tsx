import { Settings, SquarePen } from 'lucide-react'
import { useEffect, useRef } from 'react'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { focusComposer } from '../conversation/focus'
import { act } from '../state/app'
import { setSettingsOpen, setSidebarOpen, useLayout } from '../state/layout'
import { RunningCommands } from '../terminal/RunningCommands'
import { IconButton } from '../ui/Button'
import { ActivityMark } from './ActivityMark'
import { ProjectSwitcher } from './ProjectSwitcher'
import { newConversation, shortcutLabel } from './shortcuts'

const time = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
const day = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const when = (at: number) => (new Date(at).toDateString() === new Date().toDateString() ? time : day).format(at)

function open(conversationId: string): void {
  act('conversation.open', { conversationId })
  setSidebarOpen(false)
  focusComposer()
}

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
        <IconButton
          icon={SquarePen}
          label={t('ui.newConversation')}
          title={`${t('ui.newConversation')} (${shortcutLabel('n')})`}
          onClick={newConversation}
        />
      </div>
      <h2 className="sidebar-heading">{t('ui.conversations')}</h2>
      <ul className="sidebar-list plain-list">
        {overview.conversations.map(({ id, title, activity, updatedAt }) => (
          <li key={id}>
            <button className="item" aria-current={id === conversationId} title={title} onClick={() => open(id)}>
              <ActivityMark activity={activity} />
              <span className="grow clip">{title || t('ui.newConversation')}</span>
              <span className="muted small">{when(updatedAt)}</span>
            </button>
          </li>
        ))}
        {overview.conversations.length === 0 && <li className="sidebar-empty muted">{t('ui.noConversations')}</li>}
      </ul>
      <RunningCommands />
      <button className="item" onClick={() => setSettingsOpen(true)}>
        <Settings aria-hidden />
        {t('ui.settings')}
      </button>
    </nav>
  )
}
