import { CircleAlert, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { say, type Phrase } from '@shared/i18n'
import type { Notice } from '@shared/ipc'
import { escapeStrayBytes } from './format'

const icons = { info: Info, warning: TriangleAlert, error: CircleAlert }

/** One sentence, with the buttons that act on it as children. */
export function Callout({ level, text, children }: Notice & { children?: ReactNode }) {
  const Icon = icons[level]
  return (
    <div className={`callout ${level}`}>
      <Icon aria-hidden />
      <p className="grow" role={level === 'error' ? 'alert' : 'status'}>
        {escapeStrayBytes(say(text))}
      </p>
      {children}
    </div>
  )
}

/** Shows an error, if there is one. */
export const Failure = ({ error }: { error?: Phrase }) => error && <Callout level="error" text={error} />
