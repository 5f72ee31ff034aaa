import '../workflow/opening'
import { lazy, Suspense, useEffect } from 'react'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { AgentPane } from '../agents/AgentPane'
import { Approval } from '../approvals/Approval'
import { Composer } from '../composer/Composer'
import { EmptyConversation } from '../conversation/EmptyConversation'
import { Messages } from '../conversation/Messages'
import { ReviewReminders } from '../review/Reminders'
import { ReviewPane } from '../review/ReviewPane'
import { UndoProgress } from '../review/UndoProgress'
import { useApp, useApproval } from '../state/app'
import { setSidebarOpen, useArrangement, useLayout } from '../state/layout'
import { useShownChange } from '../state/reviews'
import { useTerminalOffer } from '../terminal/offer'
import { PromptReminder } from '../terminal/PromptReminder'
import { TerminalPane } from '../terminal/TerminalPane'
import { LiveChecklist } from '../workflow/LiveChecklist'
import { Offer } from '../workflow/Offer'
import { Header } from './Header'
import { Notices } from './Notices'
import { Sidebar } from './Sidebar'
import { Splitter } from './Splitter'

const PlanPane = lazy(() => import('../workflow/PlanPane'))

export function Workbench({ overview, project }: { overview: Overview; project: Project }) {
  const conversationId = useApp((state) => state.transcript?.conversationId)
  const sidebarOpen = useLayout((state) => state.sidebarOpen)
  const pending = useApproval()
  const change = useShownChange()
  const side = useLayout((state) => (change ? undefined : state.side))
  const showsTerminal = useLayout((state) => state.terminal !== undefined) && !change && !side
  const hasPane = change !== undefined || side !== undefined || showsTerminal
  const collapsed = useArrangement((state) => state.sidebarCollapsed)
  useTerminalOffer(conversationId)
  const conversation = overview.conversations.find(({ id }) => id === conversationId)

  useEffect(() => {
    document.title = t('ui.windowTitle', { project: project.name })
  }, [project.name])

  return (
    <div className="workbench" data-sidebar={sidebarOpen} data-collapsed={collapsed} data-pane={hasPane}>
      <Sidebar overview={overview} project={project} conversationId={conversationId} />
      <div className="sidebar-scrim" onClick={() => setSidebarOpen(false)} />
      <main className="work">
        <header className="work-header">
          <Header conversation={conversation} showsTerminal={showsTerminal} showsPlan={side?.kind === 'plan'} />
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
        {hasPane && <Splitter />}
        {change && <ReviewPane change={change} />}
        <Suspense>{side?.kind === 'plan' && <PlanPane projectId={project.id} path={side.path} />}</Suspense>
        {side?.kind === 'agent' && <AgentPane projectId={project.id} trail={side.trail} />}
        {showsTerminal && <TerminalPane />}
        <div className="work-dock column">
          {conversation?.activity === 'done' && <Offer projectId={project.id} conversationId={conversation.id} />}
          <LiveChecklist />
          {conversationId && <UndoProgress conversationId={conversationId} />}
          <div aria-live="polite">
            <PromptReminder />
            {pending?.question.kind === 'approval' && (
              <Approval key={pending.id} questionId={pending.id} question={pending.question} />
            )}
            <ReviewReminders />
          </div>
          <Composer projectId={project.id} conversationId={conversationId} model={overview.model} />
        </div>
      </main>
    </div>
  )
}
