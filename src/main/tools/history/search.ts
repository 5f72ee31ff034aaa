import { z } from 'zod'
import { phrase } from '@shared/i18n'
import type { NumberedHit } from '../../api/memory'
import { dayOf } from '../../api/limits'
import { defineTool } from '../../api/tool'

const MAX_HITS = 15

function describe(hits: NumberedHit[]): string {
  const ids = [...new Set(hits.map(({ conversationId }) => conversationId))]
  const sections = ids.map((id) => {
    const own = hits.filter(({ conversationId }) => conversationId === id)
    const lines = own.map((hit) => `  #${hit.number} ${hit.role}, ${dayOf(hit.createdAt)}: ${hit.snippet.text}`)
    return [`Conversation ${id} ${JSON.stringify(own[0]?.title)}`, ...lines].join('\n')
  })
  return sections.join('\n\n')
}

export const historySearch = defineTool({
  name: 'history_search',
  label: phrase('tool.history_search.label'),
  description: "Searches this project's conversations, with their tool calls and compacted parts.",
  schema: z.object({ query: z.string().describe('Plain words; any may match') }),
  uses: ['lookup'],
  recalls: true,
  title: ({ query }) => phrase('tool.history_search', { query }),
  needs: () => [{ kind: 'lookup' }],

  async run({ query }, { history }) {
    const found = await history.search(query, MAX_HITS + 1)
    if (found.length === 0) {
      return { text: 'No conversation of this project matches. Try other words.', summary: phrase('history.none') }
    }
    const text = describe(found.slice(0, MAX_HITS))
    const more = found.length > MAX_HITS ? `These are the best ${MAX_HITS}; rarer words find others. ` : ''
    return {
      text: `${text}\n\n[${more}history_read, in the memory group, reads a conversation from a message number.]`,
      view: { kind: 'text', text },
    }
  },
})
