import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool } from '../../api/tool'
import { memoryGroup } from '../common'
import { shown } from './common'

export const memoryWake = defineTool({
  name: 'memory_wake',
  label: phrase('tool.memory_wake.label'),
  description: 'Shows the memory as it is now: pinned and recent notes, summaries, and the latest conversations.',
  schema: z.object({}),
  group: memoryGroup,
  uses: ['lookup'],
  recalls: true,
  title: () => phrase('tool.memory_wake'),
  needs: () => [{ kind: 'lookup' }],
  run: (_, { memory }) => shown(memory.wake() || 'The memory is empty.'),
})
