import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { listOf, todoStatuses, type Todo } from '@shared/workflow'
import { defineTool, ToolError } from '../api/tool'

const MAX_TODOS = 200

export const todoUpdate = defineTool({
  name: 'todo_update',
  label: phrase('tool.todo_update.label'),
  description:
    'Keeps a checklist that the user sees, for work of three steps or more. Merges by id: send only what changes.',
  schema: z.object({
    todos: z.array(
      z.object({
        id: z.string().trim().min(1).max(64),
        content: z.string().trim().min(1).max(2000).optional(),
        status: z.enum(todoStatuses).optional(),
      }),
    ),
  }),
  uses: ['record'],
  title: () => phrase('tool.todo_update'),
  needs: () => [{ kind: 'record' }],
  run({ todos: updates }, context) {
    const byId = new Map<string, Todo>(context.todos().map((todo) => [todo.id, todo]))
    for (const { id, ...given } of updates) {
      const { content = byId.get(id)?.content, status = byId.get(id)?.status ?? 'pending' } = given
      if (content === undefined)
        throw new ToolError(`The item ${JSON.stringify(id)} is new, so it needs content`, {
          advice: 'Nothing was changed.',
        })
      byId.set(id, { id, content, status })
    }
    const todos = [...byId.values()]
    if (todos.length > MAX_TODOS)
      throw new ToolError(`A list holds at most ${MAX_TODOS} items`, { advice: 'Use fewer, larger ones.' })
    const live = todos.filter(({ status }) => status !== 'cancelled')
    return {
      text: listOf(todos) || 'The list is empty.',
      summary: phrase('summary.todos', {
        done: live.filter(({ status }) => status === 'completed').length,
        total: live.length,
      }),
      view: { kind: 'checklist', todos },
    }
  },
})
