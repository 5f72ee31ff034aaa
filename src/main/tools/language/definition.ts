import { phrase } from '@shared/i18n'
import { defineTool } from '../../api/tool'
import { readNeeds } from '../common'
import { listed, symbolAt } from './common'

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
