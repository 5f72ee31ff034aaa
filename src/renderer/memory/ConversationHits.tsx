import { useState, type MouseEvent } from 'react'
import { flushSync } from 'react-dom'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { ShownHit } from '@shared/memory'
import { formatDate } from '../ui/format'
import { attempt } from './actions'
import { MarkedText, projectName } from './NoteItem'

const SHOWN_AT_FIRST = 3

function Hit({ hit: { conversationId, entryId, role, heading, snippet } }: { hit: ShownHit }) {
  const [match] = [snippet, heading].flatMap((part) => (part?.marks[0] ? part.text.slice(...part.marks[0]) : []))
  // A step's output is worth its room only if that is what matched.
  const showsSnippet = !heading || (snippet.marks.length > 0 && !heading.text.includes(snippet.text))
  return (
    <button className="hit" data-stop onClick={() => void attempt('memory.show', { conversationId, entryId, match })}>
      <span className="muted small">{t(`memoryWindow.role.${role}`)}</span>
      <span dir="auto">
        {heading && (
          <span className="hit-text">
            <MarkedText {...heading} />
          </span>
        )}
        {showsSnippet && (
          <span className={`hit-text ${heading ? 'muted' : ''}`}>
            <MarkedText {...snippet} />
          </span>
        )}
      </span>
    </button>
  )
}

/** The hits of one conversation, the best first. */
export function ConversationHits({ hits, projects }: { hits: ShownHit[]; projects: Project[] }) {
  const [showsAll, setShowsAll] = useState(false)
  const [best] = hits
  if (!best) return null
  const shown = showsAll ? hits : hits.slice(0, SHOWN_AT_FIRST)
  const latest = Math.max(...hits.map(({ createdAt }) => createdAt))

  function showAll({ currentTarget }: MouseEvent<HTMLElement>): void {
    const group = currentTarget.parentElement
    flushSync(() => setShowsAll(true))
    // The button goes, and the keyboard goes on from the hit that has taken its place.
    group?.querySelectorAll<HTMLElement>('.hit')[SHOWN_AT_FIRST]?.focus()
  }

  return (
    <li className="hits">
      <div className="cluster">
        <h3 className="grow clip">{best.title || t('ui.newConversation')}</h3>
        <span className="clip muted small">{`${projectName(projects, best.projectId)} · ${formatDate(latest)}`}</span>
      </div>
      {shown.map((hit) => (
        <Hit key={hit.entryId} hit={hit} />
      ))}
      {shown.length < hits.length && (
        <button className="hit hit-more muted small" data-stop onClick={showAll}>
          <span>{t('memoryWindow.moreHits', { count: hits.length - shown.length })}</span>
        </button>
      )}
    </li>
  )
}
