// What each search service is asked, and what it answers.
import { z, type HttpRequest } from '../../api'

export const MAX_RESULTS = 10

export interface Hit {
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

export const services: Record<'brave' | 'tavily' | 'searxng', Service> = {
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
