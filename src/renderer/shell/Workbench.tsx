import { PanelLeft, SquareTerminal } from 'lucide-react'
import { useEffect } from 'react'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { Approval } from '../approvals/Approval'
import { Composer } from '../conversation/Composer'
import { EmptyConversation } from '../conversation/EmptyConversation'
import { Messages } from '../conversation/Messages'
import { countFiles, ReviewPane, ReviewReminder, useShownChange } from '../review/ReviewPane'
import { useApp, useQuestion } from '../state/app'
import { hideTerminal, setSidebarOpen, showTerminal, useLayout } from '../state/layout'
import { PromptReminder } from '../terminal/RunningCommands'
import { TerminalPane, useTerminalOffer } from '../terminal/TerminalPane'
import { IconButton } from '../ui/Button'
import { Notices } from './Notices'
import { Sidebar } from './Sidebar'

export function Workbench({ overview, project }: { overview: Overview; project: Project }) {
  const conversationId = useApp((state) => state.transcript?.conversationId)
  const sidebarOpen = useLayout((state) => state.sidebarOpen)
  const pending = useQuestion()
  const change = useShownChange()
  const showsTerminal = useLayout((state) => state.terminal !== undefined) && !change
  useTerminalOffer(conversationId)
  const conversation = overview.conversations.find(({ id }) => id === conversationId)

  useEffect(() => {
    document.title = t('ui.windowTitle', { project: project.name })
  }, [project.name])

  return (
    <div className="workbench" data-sidebar={sidebarOpen} data-pane={change !== undefined || showsTerminal}>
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
            <h1 className="grow clip">{conversation?.title || t('ui.newConversation')}</h1>
            <IconButton
              icon={SquareTerminal}
              label={t('ui.terminal')}
              title={`${t('ui.terminal')} (Ctrl+\`)`}
              aria-pressed={showsTerminal}
              onClick={() => (showsTerminal ? hideTerminal() : showTerminal())}
            />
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
            <EmptyConversation project={project} overview={overview} />
          )}
        </div>
        {change && (
          <ReviewPane key={change.questionId ?? `${change.path}:${JSON.stringify(change.files)}`} change={change} />
        )}
        {showsTerminal && <TerminalPane />}
        <div className="work-dock column">
          <div aria-live="polite">
            <PromptReminder />
            {pending?.question.kind === 'approval' && (
              <Approval key={pending.id} questionId={pending.id} question={pending.question} />
            )}
            {pending?.question.kind === 'review' && !change?.questionId && (
              <ReviewReminder count={countFiles(pending.question.files)} />
            )}
          </div>
          <Composer projectId={project.id} conversationId={conversationId} model={overview.model} />
        </div>
      </main>
    </div>
  )
}
