import { Check, ChevronDown } from 'lucide-react'
import { DropdownMenu as Menu } from 'radix-ui'
import type { ReactNode } from 'react'
import { Dropdown } from '../ui/Dropdown'

interface Props<Value> {
  /** The accessible name, which says what the menu chooses and what is chosen. */
  label: string
  face: ReactNode
  className?: string
  value?: Value
  onChoose: (value: Value) => void
  children: ReactNode
}

/** A choice of one among several, in the composer's footer. Each option's value must be a `Value`. */
export const FooterMenu = <Value extends string>({
  label,
  face,
  className = '',
  value,
  onChoose,
  children,
}: Props<Value>) => (
  <Menu.Root modal={false}>
    <Menu.Trigger className={`button quiet small footer-choice ${className}`} aria-label={label} title={label}>
      {face}
      <ChevronDown aria-hidden className="footer-chevron" />
    </Menu.Trigger>
    <Dropdown className={`footer-menu ${className}`} side="top" align="start">
      <Menu.RadioGroup value={value} onValueChange={(chosen) => onChoose(chosen as Value)}>
        {children}
      </Menu.RadioGroup>
    </Dropdown>
  </Menu.Root>
)

type OptionProps = Menu.DropdownMenuRadioItemProps & { text: string; hint?: string }

export const FooterOption = ({ text, hint, ...props }: OptionProps) => (
  <Menu.RadioItem className="item" title={hint ? undefined : text} {...props}>
    <span className={hint ? 'grow' : 'grow clip'}>
      {text} {hint && <span className="footer-hint muted small">{hint}</span>}
    </span>
    <Menu.ItemIndicator asChild>
      <Check aria-hidden />
    </Menu.ItemIndicator>
  </Menu.RadioItem>
)
