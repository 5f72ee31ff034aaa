import './undo.css'
import type { ReactNode } from 'react'
import { say, t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { visible } from '../ui/text'

const MOST_PATHS = 8

function listPaths(all: string[]): string {
  const paths = visible(all.slice(0, MOST_PATHS).join(', '))
  const more = all.length - MOST_PATHS
  return more > 0 ? t('preview.staying.more', { paths, number: more.toLocaleString() }) : paths
}

const Section = ({ title, children }: { title: string; children: ReactNode[] }) =>
  children.length > 0 && (
    <div role="group" aria-label={title} tabIndex={0}>
      <h3>{title}</h3>
      <ul className="plain-list muted">{children}</ul>
    </div>
  )

/** What an undo or a revert will not take back. The two kinds stand side by side, so that neither hides the other. */
export function Omissions({ review: { staying, undo } }: { review: Review }) {
  const notCovered = undo?.notCovered ?? []
  if (staying.length + notCovered.length === 0) return null
  return (
    <div className="omissions">
      <Section title={t('preview.staying')}>
        {staying.map(({ paths, reason }, index) => (
          <li key={index}>
            <p>{visible(say(reason))}</p>
            <code>{listPaths(paths)}</code>
          </li>
        ))}
      </Section>
      <Section title={t('preview.notCovered')}>
        {notCovered.map((text, index) => (
          <li key={index}>{visible(say(text))}</li>
        ))}
      </Section>
    </div>
  )
}
