import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool, ToolError } from '../../api/tool'
import { readNeeds } from '../common'
import { listed } from './common'

export const getSymbols = defineTool({
  name: 'get_symbols',
  label: phrase('tool.get_symbols.label'),
  description: 'Outlines a file, or finds symbols by name.',
  schema: z.object({ path: z.string().optional(), query: z.string().optional() }),
  uses: ['read'],
  title: ({ path, query }) =>
    query ? phrase('tool.get_symbols.search', { query }) : phrase('tool.get_symbols', { path: path || '.' }),
  needs: readNeeds,

  async run({ path = '.', query = '' }, { files, language }) {
    const { kind, shown } = files.stat(path)
    const none = query
      ? `No symbol in ${shown} has ${JSON.stringify(query)} in its name.`
      : `${shown} declares no symbols.`
    if (kind === 'folder') {
      if (!/^[^\0\r\n]{1,500}$/.test(query))
        throw new ToolError('Give the path of a file to outline, or part of one name as the query.')
      return listed(await language.symbols(query, path), none)
    }
    const { items, notes } = await language.outline(path)
    const matching = items.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
    const places = matching.map(({ kind, name, line }) => ({ path: shown, line, text: `${kind} ${name}` }))
    const lines = matching.map(
      ({ kind, name, line, endLine, depth }) =>
        `${'  '.repeat(depth)}${kind} ${name} ${line}${endLine > line ? `-${endLine}` : ''}`,
    )
    const output = listed({ places, notes }, none)
    return lines.length > 0 ? { ...output, text: [...lines, ...notes].join('\n') } : output
  },
})
