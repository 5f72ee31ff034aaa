import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool, ToolError } from '../../api/tool'
import { languageGroup } from '../groups'
import { listed, readNeeds, symbolAt } from './common'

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

export const gotoDefinition = defineTool({
  name: 'goto_definition',
  label: phrase('tool.goto_definition.label'),
  description: 'Shows the definition of a symbol used on a line.',
  schema: symbolAt,
  uses: ['read'],
  title: ({ symbol }) => phrase('tool.goto_definition', { symbol }),
  needs: readNeeds,
  run: async (at, { language }) =>
    listed(await language.definitions(at), `No definition of ${at.symbol} was found.`, '\n'),
})

export const findReferences = defineTool({
  name: 'find_references',
  label: phrase('tool.find_references.label'),
  description: 'Lists the uses of a symbol on a line.',
  schema: symbolAt,
  uses: ['read'],
  title: ({ symbol }) => phrase('tool.find_references', { symbol }),
  needs: readNeeds,
  run: async (at, { language }) => listed(await language.references(at), `No use of ${at.symbol} was found.`),
})

export const getDiagnostics = defineTool({
  name: 'get_diagnostics',
  label: phrase('tool.get_diagnostics.label'),
  description: 'Lists the errors and warnings of a file or folder. Default: the project.',
  schema: z.object({ path: z.string().optional() }),
  group: languageGroup,
  uses: ['read'],
  title: ({ path }) => phrase('tool.get_diagnostics', { path: path || '.' }),
  needs: readNeeds,
  run: async ({ path = '.' }, { language }) => listed(await language.diagnostics(path), 'No errors or warnings.'),
})
