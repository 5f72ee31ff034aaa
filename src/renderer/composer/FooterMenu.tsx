import { Check, ChevronDown } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import type { ReactNode } from 'react'

interface Props<Value> {
  /** Says what it chooses, and what is chosen. */
  label: string
  face: ReactNode
  className: string
  value?: Value
  onChoose: (value: Value) => void
  children: ReactNode
}

/** A choice of one among several, in the composer's footer. Each option's value must be a `Value`. */
export const FooterMenu = <Value extends string>({
  label,
  face,
  className,
  value,
  onChoose,
  children,
}: Props<Value>) => (
  <Menu.Root modal={false}>
    <Menu.Trigger className={`button quiet small footer-choice ${className}`} aria-label={label} title={label}>
      {face}
      <ChevronDown aria-hidden className="footer-chevron" />
    </Menu.Trigger>
    <Menu.Portal>
      <Menu.Content
        className={`menu footer-menu ${className}`}
        side="top"
        align="start"
        sideOffset={4}
        collisionPadding={8}
      >
        <Menu.RadioGroup value={value} onValueChange={(chosen) => onChoose(chosen as Value)}>
          {children}
        </Menu.RadioGroup>
      </Menu.Content>
    </Menu.Portal>
  </Menu.Root>
)

export const FooterOption = ({ value, text }: { value: string; text: string }) => (
  <Menu.RadioItem className="item" value={value} title={text}>
    <span className="grow clip">{text}</span>
    <Menu.ItemIndicator asChild>
      <Check aria-hidden />
    </Menu.ItemIndicator>
  </Menu.RadioItem>
)
