import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool } from '../../api/tool'
import { memoryGroup } from '../common'
import { globalChange } from './common'

export const memoryCompress = defineTool({
  name: 'memory_compress',
  label: phrase('tool.memory_compress.label'),
  description: 'Lets one short summary stand for related notes, or summaries, at waking. The originals stay.',
  schema: z.object({ ids: z.array(z.string()).min(1).max(500), summary: z.string() }),
  group: memoryGroup,
  uses: ['record'],
  title: ({ ids }) => phrase('tool.memory_compress', { count: ids.length }),
  needs: () => [{ kind: 'record' }],
  async run({ ids, summary }, { memory, require }) {
    if (ids.every((id) => memory.scopeOf(id).scope === 'global')) await require(globalChange(summary))
    const id = memory.compress(ids, summary)
    return { text: `The summary is ${id}. memory_zoom opens it.`, view: { kind: 'text', text: summary } }
  },
})
