import './workflow.css'
import { ChevronRight, Circle, CircleCheck, CircleDot, CircleSlash, ListTodo } from 'lucide-react'
import { t } from '@shared/i18n'
import type { Todo } from '@shared/workflow'
import { useApp } from '../state/app'
import { useArrangement } from '../state/layout'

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

/** The conversation's list as it stands, above the composer. */
export function LiveChecklist() {
  const todos = useApp(({ transcript }) => transcript?.todos)
  const folded = useArrangement((state) => state.todosFolded)
  if (!todos?.length) return null
  const current = todos.find(({ status }) => status === 'in_progress') ?? todos.find(isOpen)
  const counted = todos.filter(({ status }) => status !== 'cancelled')
  const done = counted.filter((todo) => !isOpen(todo)).length
  return (
    <section className="todos" aria-label={t('todos.title')}>
      <button
        className="line"
        aria-expanded={!folded}
        onClick={() => useArrangement.setState({ todosFolded: !folded })}
      >
        <ListTodo aria-hidden />
        <span className="clip">{(folded && current?.content) || t('todos.title')}</span>
        <span className="line-summary">{t('summary.todos', { done, total: counted.length })}</span>
        <ChevronRight aria-hidden className="line-chevron" />
      </button>
      {!folded && <Checklist todos={todos} />}
    </section>
  )
}
