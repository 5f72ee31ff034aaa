import './conversation-list.css'
import {
  Archive,
  ArchiveRestore,
  ChevronDown,
  ChevronRight,
  CircleAlert,
  ClipboardList,
  Download,
  Ellipsis,
  Hand,
  Pencil,
  Pin,
  PinOff,
  Trash2,
  type LucideIcon,
} from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { Fragment, useEffect, useId, useState, type KeyboardEvent, type MouseEvent } from 'react'
import type { ChangeSize } from '@shared/conversation'
import { t, type MessageKey } from '@shared/i18n'
import type { Activity, Overview } from '@shared/ipc'
import { VerdictLine } from '../checks/standing'
import { DraftLine, draftStateOf } from '../drafts/DraftStatus'
import { IconButton } from '../ui/Button'
import { Dropdown } from '../ui/Dropdown'
import { formatDate, formats } from '../ui/format'
import { Spinner } from '../ui/Spinner'
import { conversationActions, inListOrder, openConversation, titleOf } from './conversations'
import { groupOf, type Group } from './date-groups'

type Listed = Overview['conversations'][number]

type Mark = Activity | 'ready' | 'unapproved' | 'unread' | 'failed' | 'failedUnread'

function labelOf(mark: Mark): string {
  if (mark === 'ready') return t('draft.bar.ready')
  return mark === 'running' || mark === 'waiting' || mark === 'done' ? t(`ui.activity.${mark}`) : t(`list.mark.${mark}`)
}

const icons: Partial<Record<Mark, LucideIcon>> = {
  waiting: Hand,
  unapproved: ClipboardList,
  failed: CircleAlert,
  failedUnread: CircleAlert,
}

/** Each mark has a shape of its own, so that none depends on its colour. */
export function ActivityMark({ activity }: { activity: Mark }) {
  const label = labelOf(activity)
  if (activity === 'running') return <Spinner label={label} />
  const Icon = icons[activity]
  return (
    <span className={`activity ${activity}`} role="img" aria-label={label} title={label}>
      {Icon && <Icon aria-hidden />}
    </span>
  )
}

function markOf({ activity, failed, unread, awaitsApproval }: Listed, isReady: boolean): Mark {
  if (activity !== 'done') return activity
  if (failed) return unread ? 'failedUnread' : 'failed'
  if (awaitsApproval) return 'unapproved'
  return unread ? 'unread' : isReady ? 'ready' : 'done'
}

const compact = new Intl.NumberFormat(formats, { notation: 'compact' })

function Size({ size: { files: count, lines } }: { size: ChangeSize }) {
  const { added, removed } = lines ?? { added: 0, removed: 0 }
  const files = t('list.files', { count })
  const label =
    added + removed > 0
      ? t('list.size', { files, added: added.toLocaleString(formats), removed: removed.toLocaleString(formats) })
      : files
  return (
    <span className="listed-size" role="img" aria-label={label} title={label}>
      <span className="muted">{files}</span> {added > 0 && <span className="status-ok">+{compact.format(added)}</span>}{' '}
      {removed > 0 && <span className="status-error">−{compact.format(removed)}</span>}
    </span>
  )
}

function ConversationRow({ conversation, isOpen }: { conversation: Listed; isOpen: boolean }) {
  const { id, activity, pinned, archived, unread, size, updatedAt } = conversation
  const [menuOpen, setMenuOpen] = useState(false)
  const titleId = useId()
  const draftState = conversation.inDraft ? draftStateOf(conversation) : 'gone'

  function showMenu(event: MouseEvent): void {
    event.preventDefault()
    setMenuOpen(true)
  }

  function press({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'F2') conversationActions.rename(conversation)
    if (key === 'F10' && shiftKey) setMenuOpen(true)
  }

  const item = (action: keyof typeof conversationActions, Icon: LucideIcon, label: MessageKey) => (
    <Menu.Item
      className="item"
      disabled={action === 'delete' && activity !== 'done'}
      onSelect={() => conversationActions[action](conversation)}
    >
      <Icon aria-hidden />
      {t(label)}
    </Menu.Item>
  )

  return (
    <li className="listed" data-unread={unread} onContextMenu={showMenu}>
      <button
        className="item"
        aria-current={isOpen}
        title={`${titleOf(conversation)}\n${formatDate(updatedAt)}`}
        onClick={() => openConversation(id)}
        onKeyDown={press}
      >
        <ActivityMark activity={markOf(conversation, draftState === 'ready')} />
        <span id={titleId} className="grow clip listed-title">
          {titleOf(conversation)}
        </span>
        {size && !conversation.draft?.files && <Size size={size} />}
        {draftState !== 'gone' && <DraftLine draft={conversation.draft} state={draftState} />}
        {draftState === 'ready' && <VerdictLine conversation={conversation} isOpen={isOpen} />}
      </button>
      <Menu.Root modal={false} open={menuOpen} onOpenChange={setMenuOpen}>
        <Menu.Trigger asChild>
          <IconButton className="listed-more" icon={Ellipsis} label={t('list.actions')} aria-describedby={titleId} />
        </Menu.Trigger>
        <Dropdown className="listed-menu" align="end">
          {item('rename', Pencil, 'list.rename')}
          {pinned ? item('pin', PinOff, 'list.unpin') : item('pin', Pin, 'list.pin')}
          {archived ? item('archive', ArchiveRestore, 'list.restore') : item('archive', Archive, 'list.archive')}
          {item('export', Download, 'list.export')}
          <Menu.Separator className="menu-separator" />
          {item('delete', Trash2, 'list.delete')}
        </Dropdown>
      </Menu.Root>
    </li>
  )
}

const month = new Intl.DateTimeFormat(formats, { year: 'numeric', month: 'long' })

const headingOf = (group: Group): string => (typeof group === 'number' ? month.format(group) : t(`list.group.${group}`))

const DAY_CHECK_MS = 60_000

/** The list is drawn again when the day changes, since the window may stay open all night. */
function useToday(): Date {
  const [today, setToday] = useState(() => new Date())
  useEffect(() => {
    const timer = setInterval(
      () => new Date().toDateString() !== today.toDateString() && setToday(new Date()),
      DAY_CHECK_MS,
    )
    return () => clearInterval(timer)
  }, [today])
  return today
}

export function ConversationList({ conversations, openId }: { conversations: Listed[]; openId?: string }) {
  const today = useToday()
  const groups = Map.groupBy(inListOrder(conversations), (conversation) => groupOf(conversation, today))
  const [showsArchived, setShowsArchived] = useState(false)
  const archived = conversations.filter((conversation) => conversation.archived)
  // Folding never hides one that works or waits.
  const shownArchived = archived.filter(({ activity }) => showsArchived || activity !== 'done')
  const rows = (listed: Listed[]) =>
    listed.map((one) => <ConversationRow key={one.id} conversation={one} isOpen={one.id === openId} />)

  return (
    <div className="sidebar-list">
      {conversations.length === 0 && <p className="sidebar-empty muted">{t('ui.noConversations')}</p>}
      {[...groups].map(([group, listed]) => (
        <Fragment key={group}>
          <h2 className="sidebar-heading">{headingOf(group)}</h2>
          <ul className="plain-list" aria-label={headingOf(group)}>
            {rows(listed)}
          </ul>
        </Fragment>
      ))}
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
