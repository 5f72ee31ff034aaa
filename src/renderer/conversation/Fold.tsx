import { use, useEffect, type ReactNode } from 'react'
import { Line } from '../ui/Button'
import { ListContext } from './context'
import { useTarget, type Target } from './find'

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

/** A line that opens to its details. */
export function Fold({ id, holds, icon, title, summary, className = 'line-details', children }: Props) {
  const [open, toggle] = useFold(id, holds)
  return (
    <>
      <Line icon={icon} text={title} summary={summary} aria-expanded={open} title={title} onClick={toggle} />
      {open && <div className={className}>{children}</div>}
    </>
  )
}
