import './conversation-list.css'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { ConversationRow } from './ConversationRow'
import { inListOrder } from './conversations'

export function ConversationList({
  conversations,
  openId,
}: {
  conversations: Overview['conversations']
  openId?: string
}) {
  const [showsArchived, setShowsArchived] = useState(false)
  const archived = conversations.filter((conversation) => conversation.archived)
  // Folding never hides one that works or waits.
  const shownArchived = archived.filter(({ activity }) => showsArchived || activity !== 'done')
  const rows = (listed: Overview['conversations']) =>
    listed.map((one) => <ConversationRow key={one.id} conversation={one} isOpen={one.id === openId} />)

  return (
    <div className="sidebar-list">
      {conversations.length === 0 && <p className="sidebar-empty muted">{t('ui.noConversations')}</p>}
      <ul className="plain-list">{rows(inListOrder(conversations))}</ul>
      {archived.length > 0 && (
        <>
          <button
            className="item archived-toggle muted small"
            aria-expanded={showsArchived}
            onClick={() => setShowsArchived(!showsArchived)}
          >
            {showsArchived ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
            <span className="grow">{t('list.archived')}</span> {archived.length}
          </button>
          <ul className="plain-list">{rows(shownArchived)}</ul>
        </>
      )}
    </div>
  )
}
