import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool } from '../../api/tool'
import { languageGroup, readNeeds } from '../common'
import { listed } from './common'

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
