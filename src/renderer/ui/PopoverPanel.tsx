import './menu.css'
import { Popover } from 'radix-ui'

/** The content of a `Popover.Root`, over everything else. */
export const PopoverPanel = ({ className = '', ...props }: Popover.PopoverContentProps & { 'aria-label': string }) => (
  <Popover.Portal>
    <Popover.Content className={`menu ${className}`} sideOffset={4} collisionPadding={8} {...props} />
  </Popover.Portal>
)
