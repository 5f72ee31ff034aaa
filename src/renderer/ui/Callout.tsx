import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { say, type Phrase } from '@shared/i18n'
import type { Notice } from '@shared/ipc'
import { withStrayBytes } from './text'

const icons = { info: Info, warning: TriangleAlert, error: CircleAlert }

/** One sentence, with the buttons that act on it as children. */
export function Callout({ level, text, children }: Notice & { children?: ReactNode }) {
  const Icon = icons[level]
  return (
    <div className={`callout ${level}`}>
      <Icon aria-hidden />
      <p className="grow" role={level === 'error' ? 'alert' : 'status'}>
        {withStrayBytes(say(text))}
      </p>
      {children}
    </div>
  )
}

/** Nothing, unless there is an error. */
export const Failure = ({ error }: { error?: Phrase }) => error && <Callout level="error" text={error} />
