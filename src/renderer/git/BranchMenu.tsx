import './git.css'
import { GitBranch } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import { t } from '@shared/i18n'
import { availableCommands, runCommand } from '../shell/commands'
import { Button } from '../ui/Button'
import { Dropdown } from '../ui/Dropdown'

const COMMANDS = ['compareHead', 'compareBase', 'commit'] as const

function Items() {
  const available = availableCommands()
  return COMMANDS.map((id) => (
    <Menu.Item key={id} className="item" disabled={!available.includes(id)} onSelect={() => runCommand(id)}>
      {t(`do.${id}`)}
    </Menu.Item>
  ))
}

/** The header's name of the branch. It opens to what can be done with git. */
export const BranchMenu = ({ branch }: { branch: string }) => (
  <Menu.Root modal={false}>
    <Menu.Trigger asChild>
      <Button look="quiet" className="small branch" aria-label={t('branch.label', { branch })} title={branch}>
        <GitBranch aria-hidden />
        <span className="clip">{branch}</span>
      </Button>
    </Menu.Trigger>
    <Dropdown align="end">
      <Items />
    </Dropdown>
  </Menu.Root>
)
