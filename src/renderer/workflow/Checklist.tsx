import './workflow.css'
import { Circle, CircleCheck, CircleDot, CircleSlash } from 'lucide-react'
import { t } from '@shared/i18n'
import type { Todo } from '@shared/workflow'

const icons = { pending: Circle, in_progress: CircleDot, completed: CircleCheck, cancelled: CircleSlash }

export const isOpen = ({ status }: Todo): boolean => status === 'pending' || status === 'in_progress'

export function Checklist({ todos }: { todos: Todo[] }) {
  if (todos.length === 0) return <p className="result-text">{t('todos.empty')}</p>
  return (
    <ul className="plain-list checklist" tabIndex={0}>
      {todos.map(({ content, status }, index) => {
        const Icon = icons[status]
        return (
          <li key={index} data-status={status}>
            <Icon role="img" aria-label={t(`todos.${status}`)} />
            <span className="grow">{content}</span>
          </li>
        )
      })}
    </ul>
  )
}
