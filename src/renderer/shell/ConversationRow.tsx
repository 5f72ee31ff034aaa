import { Archive, ArchiveRestore, Download, Ellipsis, Pencil, Pin, PinOff, Trash2, type LucideIcon } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { useId, useState, type KeyboardEvent, type MouseEvent } from 'react'
import { t, type MessageKey } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { IconButton } from '../ui/Button'
import { Dropdown } from '../ui/Dropdown'
import { formats } from '../ui/locale'
import { ActivityMark } from './ActivityMark'
import { conversationActions, openConversation, titleOf } from './conversations'

const time = new Intl.DateTimeFormat(formats, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' })
const day = new Intl.DateTimeFormat(formats, { month: 'short', day: 'numeric' })
const when = (at: number) => (new Date(at).toDateString() === new Date().toDateString() ? time : day).format(at)

export function ConversationRow({
  conversation,
  isOpen,
}: {
  conversation: Overview['conversations'][number]
  isOpen: boolean
}) {
  const { id, activity, pinned, archived, updatedAt } = conversation
  const [menuOpen, setMenuOpen] = useState(false)
  const titleId = useId()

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
    <li className="listed" onContextMenu={showMenu}>
      <button
        className="item"
        aria-current={isOpen}
        title={titleOf(conversation)}
        onClick={() => openConversation(id)}
        onKeyDown={press}
      >
        <ActivityMark activity={activity} />
        <span id={titleId} className="grow clip">
          {titleOf(conversation)}
        </span>
        {pinned && <Pin className="listed-pin" role="img" aria-label={t('list.pinned')} />}
        <span className="listed-time muted small">{when(updatedAt)}</span>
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
