import { phrase } from '@shared/i18n'
import { startOf, ToolError, untrusted, z, type HttpRequest, type ToolContext, type ToolOutput } from '../../api'
import { download } from './download'

// What each search service is asked, and what it answers.

const MAX_RESULTS = 10

interface Hit {
  title: string
  url: string
  content?: string | null
}

interface Service {
  origin?: string
  path: string
  request(query: string, key: string): Omit<HttpRequest, 'signal'> & { parameters?: Record<string, string> }
  answer: z.ZodType<Hit[]>
}

const link = { title: z.string().catch(''), url: z.string() }
const plainAnswer = z
  .object({ results: z.array(z.object({ ...link, content: z.string().nullish() })) })
  .transform(({ results }) => results)

const services: Record<'brave' | 'tavily' | 'searxng', Service> = {
  brave: {
    origin: 'https://api.search.brave.com',
    path: '/res/v1/web/search',
    request: (q, key) => ({
      parameters: { q, count: String(MAX_RESULTS), text_decorations: 'false' },
      headers: { 'x-subscription-token': key },
    }),
    // Without results there is no `web`.
    answer: z
      .object({
        web: z.object({ results: z.array(z.object({ ...link, description: z.string().nullish() })) }).nullish(),
      })
      .transform(({ web }) => web?.results.map(({ description, ...hit }) => ({ ...hit, content: description })) ?? []),
  },
  tavily: {
    origin: 'https://api.tavily.com',
    path: '/search',
    request: (query, key) => ({
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ query, max_results: MAX_RESULTS }),
    }),
    answer: plainAnswer,
  },
  searxng: { path: '/search', request: (q) => ({ parameters: { q, format: 'json' } }), answer: plainAnswer },
}

type ServiceName = keyof typeof services

const SETUP =
  'No search service is set up. Tell the user to set the environment variable BRAVE_API_KEY or TAVILY_API_KEY, or to ' +
  'put "webSearch": {"service": "searxng", "url": "ADDRESS"} in their settings.json. web_fetch works without one.'

/** Unless the service is named, no key goes to an address of the user's, and no key of theirs to a guessed service. */
function chosenService({ settings, network }: ToolContext): ServiceName | undefined {
  const { service, url, apiKeyEnv } = settings.webSearch
  if (service || url) return service ?? 'searxng'
  if (apiKeyEnv)
    throw new ToolError('webSearch.apiKeyEnv needs webSearch.service', { advice: 'Tell the user to set that too.' })
  return (['brave', 'tavily'] as const).find((name) => network.searchKey(name).value)
}

function adviceOn(status: number, variable?: string): string {
  if (status === 429) return 'Its limit on requests is reached. Try again later.'
  if (status >= 500) return 'Try again later.'
  if (!variable && status === 403) return 'Tell the user to add json to search.formats in the settings of SearXNG.'
  return `Tell the user to check ${variable ? `the key in ${variable}, its plan and ` : ''}the webSearch settings.`
}

function hitsIn(bytes: Uint8Array, name: ServiceName): Hit[] {
  try {
    return services[name].answer.parse(JSON.parse(new TextDecoder().decode(bytes))).slice(0, MAX_RESULTS)
  } catch {
    throw new ToolError(`The answer is not that of ${name}`, {
      advice: 'Tell the user to check the webSearch settings.',
    })
  }
}

const line = (text: string): string => startOf(text.replace(/\s+/g, ' ').trim(), 1000)

export async function search(query: string, context: ToolContext): Promise<ToolOutput> {
  const name = chosenService(context)
  const address = name && (context.settings.webSearch.url ?? services[name].origin)
  if (!name || !address) throw new ToolError(SETUP)
  const key = name === 'searxng' ? undefined : context.network.searchKey(name)
  if (key && !key.value)
    throw new ToolError(`There is no key for ${name}`, { advice: `Tell the user to set ${key.variable}.` })

  const service = services[name]
  const { parameters = {}, ...request } = service.request(query, key?.value ?? '')
  const url = new URL(address)
  const path = url.pathname.replace(/\/$/, '')
  url.pathname = path.endsWith('/search') ? path : path + service.path
  for (const [parameter, value] of Object.entries(parameters)) url.searchParams.set(parameter, value)

  // The user chose this address, so it may be a private one.
  await context.require({ kind: 'host', host: url.host, text: query })
  const headers = { accept: 'application/json', ...request.headers }
  const { status, bytes } = await download(url, { ...request, headers }, context)
  if (status >= 300)
    throw new ToolError(`${url.host} answered HTTP ${status}`, { advice: adviceOn(status, key?.variable) })

  const hits = hitsIn(bytes, name)
  const summary = phrase('tool.web_search.results', { count: hits.length })
  if (hits.length === 0) return { text: 'No results. Try other words.', summary }
  const entries = hits.map((hit, index) => [`${index + 1}. ${hit.title}`, hit.url, hit.content ?? ''].map(line))
  return { ...untrusted(entries.map((lines) => lines.join('\n').trim()).join('\n\n')), summary }
}
