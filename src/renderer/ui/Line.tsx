import { ChevronRight } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

type Props = ComponentProps<'button'> & { icon: ReactNode; text: string; summary?: string }

/** One quiet line that leads to more. */
export const Line = ({ icon, text, summary, ...props }: Props) => (
  <button className="line" {...props}>
    {icon}
    <span className="clip">{text}</span>
    {summary && <span className="clip line-summary">{summary}</span>}
    <ChevronRight aria-hidden className="line-chevron" />
  </button>
)
