import type { Project } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { KnowledgeQuery } from '@shared/memory'
import { projectName } from './labels'

const kinds = ['all', 'notes', 'conversations', 'forgotten'] as const
const spans = [1, 7, 30, 365]
const DAY = 86_400_000

export type Filter = Omit<KnowledgeQuery, 'limit'> & { days?: number }

const numberIn = (value: string) => (value ? Number(value) : undefined)

interface Props {
  filter: Filter
  projects: Project[]
  onChange: (change: Partial<Filter>) => void
}

export const Filters = ({ filter, projects, onChange }: Props) => (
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
