import { useEffect, useState } from 'react'
import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { KnowledgeQuery, MessageHit } from '@shared/memory'
import { useAnswer, useStoredVersion } from '../state/requests'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { Loading } from '../ui/Spinner'
import { attempt } from './actions'
import { formatDate, MarkedText, NoteItem, projectName } from './NoteItem'

const kinds = ['all', 'notes', 'conversations', 'forgotten'] as const
const spans = [1, 7, 30, 365]
const DAY = 86_400_000

export type Filter = Omit<KnowledgeQuery, 'limit'> & { days?: number }

const numberIn = (value: string) => (value ? Number(value) : undefined)

interface FiltersProps {
  filter: Filter
  projects: Project[]
  onChange: (change: Partial<Filter>) => void
}

export const Filters = ({ filter, projects, onChange }: FiltersProps) => (
  <>
    <select
      className="input"
      aria-label={t('memoryWindow.project')}
      value={filter.projectId ?? ''}
      onChange={({ target }) => onChange({ projectId: numberIn(target.value) })}
    >
      <option value="">{t('memoryWindow.allProjects')}</option>
      {projects.map(({ id }) => (
        <option key={id} value={id}>
          {projectName(projects, id)}
        </option>
      ))}
    </select>
    <select
      className="input"
      aria-label={t('memoryWindow.kind')}
      value={filter.kind}
      onChange={({ target }) => onChange({ kind: kinds[target.selectedIndex] })}
    >
      {kinds.map((kind) => (
        <option key={kind} value={kind}>
          {t(`memoryWindow.kind.${kind}`)}
        </option>
      ))}
    </select>
    <select
      className="input"
      aria-label={t('memoryWindow.date')}
      value={filter.days ?? ''}
      onChange={({ target }) => {
        const days = numberIn(target.value)
        onChange({ days, since: days && Date.now() - days * DAY })
      }}
    >
      <option value="">{t('memoryWindow.anyTime')}</option>
      {spans.map((count) => (
        <option key={count} value={count}>
          {t('memoryWindow.days', { count })}
        </option>
      ))}
    </select>
  </>
)

const PAGE = 30
const TYPING_PAUSE_MS = 80

function MessageItem({ hit, projects }: { hit: MessageHit; projects: Project[] }) {
  const { conversationId, entryId, snippet } = hit
  const match = snippet.marks[0] && snippet.text.slice(...snippet.marks[0])
  const facts = [t(`memoryWindow.role.${hit.role}`), projectName(projects, hit.projectId), formatDate(hit.createdAt)]
  return (
    <li>
      <button className="hit" data-stop onClick={() => void attempt('memory.show', { conversationId, entryId, match })}>
        <span className="cluster">
          <strong className="grow clip">{hit.title}</strong>
          <span className="clip muted small">{facts.join(' · ')}</span>
        </span>
        <span className="hit-text" dir="auto">
          <MarkedText {...snippet} />
        </span>
      </button>
    </li>
  )
}

export function Results({ filter, projects, project }: { filter: Filter; projects: Project[]; project?: Project }) {
  const [asked, setAsked] = useState({ filter, limit: PAGE })
  useEffect(() => {
    const timer = setTimeout(() => setAsked({ filter, limit: PAGE }), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [filter])
  const { text, projectId, kind, since } = asked.filter
  const query = { text, projectId, kind, since, limit: asked.limit }
  const answer = useAnswer('memory.search', query, JSON.stringify([query, useStoredVersion()]))

  if (!answer) return <Loading />
  if (!answer.ok) return <Failure error={answer.error} />
  const { notes, messages } = answer.value
  if (notes.length + messages.length === 0) {
    const isNarrowed = text.trim() || since || kind === 'forgotten'
    return (
      <p className="centered muted" role="status">
        {t(isNarrowed ? 'memoryWindow.noMatch' : 'memoryWindow.empty')}
      </p>
    )
  }
  const sections = [
    {
      title: t(notes[0]?.note.forgotten ? 'memoryWindow.kind.forgotten' : 'memoryWindow.kind.notes'),
      items: notes.map((hit) => <NoteItem key={hit.note.id} {...hit} projects={projects} project={project} />),
    },
    {
      title: t('memoryWindow.kind.conversations'),
      items: messages.map((hit) => <MessageItem key={hit.entryId} hit={hit} projects={projects} />),
    },
  ]
  return sections.map(
    ({ title, items }) =>
      items.length > 0 && (
        <section key={title} aria-label={title}>
          <h2 className="muted small">{title}</h2>
          <ul className="plain-list">{items}</ul>
          {items.length >= asked.limit && (
            <Button look="quiet" onClick={() => setAsked({ ...asked, limit: asked.limit * 2 })}>
              {t('memoryWindow.more')}
            </Button>
          )}
        </section>
      ),
  )
}
