import { ChevronRight } from 'lucide-react'
import { use, useEffect, type ReactNode } from 'react'
import { ListContext } from './context'
import { useTarget, type Target } from './reveal'

/** A fold opens by itself when find arrives at something that it `holds`. */
export function useFold(key: string, holds: (target: Target) => boolean): [boolean, () => void] {
  const { opened, setOpen } = use(ListContext)
  const match = useTarget(({ target }) => (target?.query && holds(target) ? target : undefined))
  useEffect(() => {
    if (match) setOpen(key, true)
  }, [match, key, setOpen])
  const open = opened[key] ?? false
  return [open, () => setOpen(key, !open)]
}

export const hasMatch = (text: string, { query = '' }: Target): boolean =>
  text.toLowerCase().includes(query.toLowerCase())

interface Props {
  id: string
  holds: (target: Target) => boolean
  icon: ReactNode
  title: string
  summary?: string
  className?: string
  children: ReactNode
}

/** One quiet line that opens to its details. */
export function Fold({ id, holds, icon, title, summary, className = 'line-details', children }: Props) {
  const [open, toggle] = useFold(id, holds)
  return (
    <>
      <button className="line" aria-expanded={open} title={title} onClick={toggle}>
        {icon}
        <span className="clip">{title}</span>
        {summary && <span className="clip line-summary">{summary}</span>}
        <ChevronRight aria-hidden className="line-chevron" />
      </button>
      {open && <div className={className}>{children}</div>}
    </>
  )
}
