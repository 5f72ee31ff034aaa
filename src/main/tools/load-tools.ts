import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool, ToolError } from '../api/tool'

export const loadTools = defineTool({
  name: 'load_tools',
  label: phrase('tool.load_tools.label'),
  description: 'Adds a group of tools to those that you have.',
  details: ({ groups }) => groups.map(({ name, description }) => `${name}: ${description}`).join('\n'),
  schema: z.object({ group: z.string().trim() }),
  offeredIf: ({ groups }) => groups.length > 0,
  uses: ['lookup'],
  title: ({ group }) => phrase('tool.load_tools', { group }),
  needs: () => [{ kind: 'lookup' }],

  async run({ group }, { environment: { groups }, openGroup }) {
    const names = groups.map(({ name }) => name)
    if (!names.includes(group))
      throw new ToolError(`There is no group named ${JSON.stringify(group)}`, {
        advice: `The groups are: ${names.join(', ') || 'none'}.`,
      })
    return {
      text: `These are now among your tools: ${(await openGroup(group)).join(', ') || 'none'}.`,
      loadedGroup: group,
    }
  },
})
