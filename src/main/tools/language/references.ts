import { phrase } from '@shared/i18n'
import { defineTool } from '../../api/tool'
import { readNeeds } from '../common'
import { listed, symbolAt } from './common'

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
