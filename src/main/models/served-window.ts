// The context window that an OpenAI-compatible server says it gives a model. Asking never fails a turn.
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { attempt } from '@shared/errors'
import { bearerOf, type Endpoint } from './endpoint'
import { limitedFetch } from './limits'
import { isLoopback } from './network'

const TIMEOUT_MS = 2000
/** A local server is often restarted with another size. */
const FRESH_MS = { local: 60_000, remote: 86_400_000 }

const tokens = z.int().positive().optional().catch(undefined)
const text = z.string().optional().catch(undefined)
const listed = z.object({
  id: text,
  name: text,
  owned_by: text,
  /** vLLM. */
  max_model_len: tokens,
  /** OpenRouter's list, and Ollama's running models. */
  context_length: tokens,
  /** LM Studio. */
  loaded_context_length: tokens,
})
const answerSchema = z.object({
  data: z.array(listed).catch([]),
  models: z.array(listed).catch([]),
  /** llama.cpp. */
  default_generation_settings: z.object({ n_ctx: tokens }).optional().catch(undefined),
})
const cachedSchema = z.object({ at: z.number(), window: tokens })

async function fetchWindow({ baseUrl, key, fetch }: Endpoint, id: string): Promise<number | undefined> {
  const signal = AbortSignal.timeout(TIMEOUT_MS)
  const headers = bearerOf(key)
  const get = (url: string) =>
    limitedFetch(fetch)(url, { headers, signal })
      .then(async (response) => answerSchema.parse(await response.json()))
      .catch(() => undefined)
  // Ollama adds the tag that a name leaves out.
  const find = (models: z.output<typeof listed>[] = []) =>
    models.find((model) => [id, `${id}:latest`].includes(model.id ?? model.name ?? ''))

  const list = (await get(`${baseUrl}/models`))?.data
  const model = find(list)
  const window = model?.max_model_len ?? model?.context_length
  if (window) return window

  // These servers tell it only in their own API. llama.cpp answers to any model's name.
  const root = baseUrl.replace(/\/v1$/, '')
  if (list?.[0]?.owned_by === 'llamacpp')
    return (await get(`${root}/props?model=${encodeURIComponent(id)}`))?.default_generation_settings?.n_ctx
  if (model?.owned_by === 'organization_owner')
    return find((await get(`${root}/api/v0/models`))?.data)?.loaded_context_length
  if (model?.owned_by && model.id?.includes(':')) return find((await get(`${root}/api/ps`))?.models)?.context_length
}

export async function servedWindow(home: string, endpoint: Endpoint, id: string): Promise<number | undefined> {
  const name = createHash('sha256').update(`${endpoint.baseUrl} ${id}`).digest('hex').slice(0, 16)
  const path = join(home, 'context-windows', `${name}.json`)
  const cached = attempt(() => cachedSchema.parse(JSON.parse(readFileSync(path, 'utf8'))))
  const isLasting = cached?.window && !isLoopback(endpoint.baseUrl)
  if (cached && Math.abs(Date.now() - cached.at) < FRESH_MS[isLasting ? 'remote' : 'local']) return cached.window
  // A server that has unloaded the model says nothing, and will most likely load it as before.
  const window = (await fetchWindow(endpoint, id)) ?? cached?.window
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, JSON.stringify({ at: Date.now(), window }))
  } catch {
    // The server is asked again next time.
  }
  return window
}
