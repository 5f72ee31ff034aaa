import './menu.css'
import { DropdownMenu as Menu } from 'radix-ui'

/** The list of a `Menu.Root`, over everything else. */
export const Dropdown = ({ className = '', ...props }: Menu.DropdownMenuContentProps) => (
  <Menu.Portal>
    <Menu.Content className={`menu ${className}`} sideOffset={4} collisionPadding={8} {...props} />
  </Menu.Portal>
)
