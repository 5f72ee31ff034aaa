import { phrase } from '@shared/i18n'
import { defineExtension, defineTool, z, type ToolGroup } from '../../api'
import { needOf, webAddress } from './address'

const group: ToolGroup = { name: 'web', description: 'search the web, read pages and PDFs' }

const webSearch = defineTool({
  name: 'web_search',
  label: phrase('tool.web_search.label'),
  description: 'Search the web. Gives titles, addresses and excerpts; read a result with web_fetch.',
  schema: z.object({ query: z.string().trim().min(1).max(400) }),
  group,
  uses: ['host'],
  title: ({ query }) => phrase('tool.web_search.title', { query }),
  // The host follows from the settings, so the call has it judged as it starts.
  needs: () => [],
  run: async ({ query }, context) => (await import('./search')).search(query, context),
})

const webFetch = defineTool({
  name: 'web_fetch',
  label: phrase('tool.web_fetch.label'),
  description: "Read a web page's main text as Markdown, or the text of a PDF or a text file. Runs no scripts.",
  schema: z.object({
    url: z
      .string()
      .max(8000)
      .refine(webAddress, 'expected a full http or https address, without a user name or password'),
    start_line: z.int().min(1).optional().describe('To go on in a long text'),
  }),
  group,
  uses: ['host'],
  title: ({ url }) => phrase('tool.web_fetch.title', { url }),
  needs: ({ url }) => [needOf(new URL(url))],
  run: async ({ url, start_line = 1 }, context) =>
    (await import('./fetch')).fetchPage(new URL(url), start_line, context),
})

export const web = defineExtension({ tools: [webSearch, webFetch] })
