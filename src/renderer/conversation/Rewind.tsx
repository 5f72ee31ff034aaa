import { History } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { use } from 'react'
import { t } from '@shared/i18n'
import { focusComposer } from '../composer/focus'
import { rewind } from '../state/undo'
import { IconButton } from '../ui/Button'
import { Dropdown } from '../ui/Dropdown'
import { ListContext } from './context'

export function RewindButton({ entryId }: { entryId: number }) {
  const { conversationId } = use(ListContext)
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger asChild>
        <IconButton icon={History} label={t('rewind.here')} />
      </Menu.Trigger>
      <Dropdown className="rewind-menu" align="end">
        {(['both', 'files', 'conversation'] as const).map((what) => (
          <Menu.Item
            key={what}
            className="item"
            onSelect={() => void rewind({ conversationId, entryId, what }).then((done) => done && focusComposer())}
          >
            <div>
              <div>{t(`rewind.${what}`)}</div>
              <div className="muted small">{t(`rewind.${what}.hint`)}</div>
            </div>
          </Menu.Item>
        ))}
      </Dropdown>
    </Menu.Root>
  )
}
