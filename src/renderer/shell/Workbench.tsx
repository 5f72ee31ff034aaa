import { PanelLeft } from 'lucide-react'
import { useEffect } from 'react'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { Approval } from '../approvals/Approval'
import { Composer } from '../conversation/Composer'
import { EmptyConversation } from '../conversation/EmptyConversation'
import { Messages } from '../conversation/Messages'
import { ReviewPane, ReviewReminder, useShownChange } from '../review/ReviewPane'
import { useApp, useQuestion } from '../state/app'
import { setSidebarOpen, useLayout } from '../state/layout'
import { IconButton } from '../ui/Button'
import { Notices } from './Notices'
import { Sidebar } from './Sidebar'

export function Workbench({ overview, project }: { overview: Overview; project: Project }) {
  const conversationId = useApp((state) => state.transcript?.conversationId)
  const sidebarOpen = useLayout((state) => state.sidebarOpen)
  const pending = useQuestion()
  const change = useShownChange()
  const conversation = overview.conversations.find(({ id }) => id === conversationId)

  useEffect(() => {
    document.title = t('ui.windowTitle', { project: project.name })
  }, [project.name])

  return (
    <div className="workbench" data-sidebar={sidebarOpen} data-pane={change !== undefined}>
      <Sidebar overview={overview} project={project} conversationId={conversationId} />
      <div className="sidebar-scrim" onClick={() => setSidebarOpen(false)} />
      <main className="work">
        <header className="work-header">
          <div className="bar">
            <IconButton
              className="sidebar-toggle"
              icon={PanelLeft}
              label={t('ui.showSidebar')}
              aria-expanded={sidebarOpen}
              onClick={() => setSidebarOpen(true)}
            />
            <h1 className="clip">{conversation?.title || t('ui.newConversation')}</h1>
          </div>
          <Notices overview={overview} />
        </header>
        <div className="work-messages">
          {conversationId ? (
            <Messages
              key={conversationId}
              projectId={project.id}
              conversationId={conversationId}
              runsElsewhere={conversation?.runsElsewhere ?? false}
            />
          ) : (
            <EmptyConversation project={project} model={overview.model} />
          )}
        </div>
        {change && (
          <ReviewPane key={change.questionId ?? `${change.path}:${JSON.stringify(change.files)}`} change={change} />
        )}
        <div className="work-dock column">
          <div aria-live="polite">
            {pending?.question.kind === 'approval' && (
              <Approval key={pending.id} questionId={pending.id} question={pending.question} />
            )}
            {pending?.question.kind === 'review' && !change?.questionId && (
              <ReviewReminder count={pending.question.files.length} />
            )}
          </div>
          <Composer projectId={project.id} conversationId={conversationId} model={overview.model} />
        </div>
      </main>
    </div>
  )
}
