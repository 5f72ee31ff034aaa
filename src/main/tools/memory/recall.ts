import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool } from '../../api/tool'
import { shown } from './common'

export const memoryRecall = defineTool({
  name: 'memory_recall',
  label: phrase('tool.memory_recall.label'),
  description: "Searches this project's notes and the global ones by plain words, best first.",
  schema: z.object({ query: z.string() }),
  uses: ['lookup'],
  recalls: true,
  title: ({ query }) => phrase('tool.memory_recall', { query }),
  needs: () => [{ kind: 'lookup' }],
  run({ query }, { memory }) {
    const lines = memory.recall(query)
    return lines.length > 0
      ? { ...shown(lines.join('\n')), summary: phrase('summary.matches', { count: lines.length }) }
      : { text: 'No note matches. Try other words, or history_search.', summary: phrase('summary.noMatch') }
  },
})
