import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, MouseEvent } from 'react'

type ButtonProps = ComponentProps<'button'> & { look?: 'primary' | 'quiet' }

export function Button({ look, className = '', ...props }: ButtonProps) {
  return <button type="button" className={`button ${look ?? ''} ${className}`} {...props} />
}

export function IconButton({
  icon: Icon,
  label,
  className = '',
  ...props
}: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button look="quiet" className={`icon ${className}`} aria-label={label} title={label} {...props}>
      <Icon aria-hidden />
    </Button>
  )
}

/** For a button that appears where another just was: the second half of a double click was not meant for it. */
export const singleClick = (action: () => void) => (event: MouseEvent) => {
  if (event.detail < 2) action()
}
