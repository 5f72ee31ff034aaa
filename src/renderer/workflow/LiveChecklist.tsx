import './workflow.css'
import { ListTodo } from 'lucide-react'
import { t } from '@shared/i18n'
import { useApp } from '../state/app'
import { useArrangement } from '../state/layout'
import { Line } from '../ui/Line'
import { Checklist, isOpen } from './Checklist'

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
      <Line
        icon={<ListTodo aria-hidden />}
        text={(folded && current?.content) || t('todos.title')}
        summary={t('summary.todos', { done, total: counted.length })}
        aria-expanded={!folded}
        onClick={() => useArrangement.setState({ todosFolded: !folded })}
      />
      {!folded && <Checklist todos={todos} />}
    </section>
  )
}
