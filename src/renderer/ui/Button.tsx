import { ChevronRight, type LucideIcon } from 'lucide-react'
import type { ComponentProps, MouseEvent, ReactNode } from 'react'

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

/** Ignores the second half of a double click, which was not meant for a button that has just appeared. */
export const singleClick = (action: () => void) => (event: MouseEvent) => {
  if (event.detail < 2) action()
}

type LineProps = ComponentProps<'button'> & { icon: ReactNode; text: string; summary?: string }

/** A one-line button that opens details. */
export const Line = ({ icon, text, summary, ...props }: LineProps) => (
  <button className="line" {...props}>
    {icon}
    <span className="clip">{text}</span>
    {summary && <span className="clip line-summary">{summary}</span>}
    <ChevronRight aria-hidden className="line-chevron" />
  </button>
)
