// One request to an image model of OpenAI or Google, or to a server that speaks OpenAI's protocol.
import type { ImageModelV4 } from '@ai-sdk/provider'
import { z } from 'zod'
import type { Usage } from '@shared/conversation'
import { messageOf } from '@shared/errors'
import type { ModelSettings, ProviderSettings, Settings } from '@shared/settings'
import { providersOf } from '.'
import type { ImageModel, ImageRequest } from '../api/system'
import { ToolError } from '../api/tool'
import { resolveEndpoint, type Endpoint } from './endpoint'
import { explain } from './failure'
import { ANSWER_LIMIT, limitedFetch } from './limits'
import { costAt, findInCatalogue } from './prices'

const TIMEOUT_MINUTES = 5

/** The turn's budget, which pays for images as it does for replies. */
interface Payer {
  usage(): Usage
  pay(usage: Usage, model: string): void
}

type Answer = Awaited<ReturnType<ImageModelV4['doGenerate']>>

const referenceTokensSchema = z
  .object({ openai: z.object({ images: z.array(z.object({ imageTokens: z.number() })) }) })
  .transform(({ openai }) => openai.images[0]?.imageTokens)

async function usageOf(answer: Answer, price: ModelSettings['price'], baseUrl: string, id: string): Promise<Usage> {
  const usage = { inputTokens: answer.usage?.inputTokens ?? 0, outputTokens: answer.usage?.outputTokens ?? 0 }
  const isFree = price?.input === 0 && price.output === 0
  // A server that counts no tokens may still charge for the image.
  if (usage.outputTokens === 0 && answer.images.length > 0 && !isFree) return usage
  if (price) return { ...usage, costUsd: costAt(price, { usage }) }
  // The SDKs do not tell an image's tokens from those of the text beside it, so all count at the higher price.
  const imageTokens = {
    input: Math.min(usage.inputTokens, referenceTokensSchema.safeParse(answer.providerMetadata).data ?? 0),
    output: answer.images.length > 0 ? usage.outputTokens : 0,
  }
  return { ...usage, costUsd: (await findInCatalogue(baseUrl, id))?.costOf({ usage, imageTokens }) }
}

/** The undici package does not know Node's own `FormData`, and would send its name in place of the files. */
const encodingForms =
  (send: typeof fetch): typeof fetch =>
  async (input, init) => {
    if (!(init?.body instanceof FormData)) return send(input, init)
    const form = new Response(init.body)
    const headers = Object.fromEntries([...new Headers(init.headers), ...form.headers])
    return send(input, { ...init, headers, body: await form.arrayBuffer() })
  }

async function connect(type: ProviderSettings['type'], endpoint: Endpoint, id: string): Promise<ImageModelV4> {
  // An empty key keeps the SDK from taking one out of the environment.
  const options = {
    baseURL: endpoint.baseUrl,
    apiKey: endpoint.key?.value ?? '',
    fetch: encodingForms(limitedFetch(endpoint.fetch, ANSWER_LIMIT.imageBytes)),
  }
  if (type !== 'google') return (await import('@ai-sdk/openai')).createOpenAI(options).imageModel(id)
  const [{ createGoogle }, { versioned }] = await Promise.all([import('@ai-sdk/google'), import('./google')])
  return createGoogle({ ...options, baseURL: versioned(options.baseURL) }).imageModel(id)
}

async function requestImage(
  { settings, home, name, payer }: { settings: Settings; home: string; name: string; payer: Payer },
  { prompt, references }: ImageRequest,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const failure = (cause: string) =>
    new ToolError(`The image model ${name} failed: ${cause.replace(/\.$/, '')}`, { advice: 'Tell the user.' })
  // One reply can ask for many images, and the loop checks the limit only between replies.
  if ((payer.usage().costUsd ?? 0) >= (settings.maxCost ?? Infinity))
    throw new ToolError('The turn has reached its spending limit, so no image was made', { advice: 'Tell the user.' })
  const [provider = '', ...rest] = name.split('/')
  const chosen = providersOf(settings).get(provider)
  if (!chosen || ['anthropic', 'chatgpt', 'builtin'].includes(chosen.type))
    throw failure(`${provider} is not a provider of images. The setting imageModel takes openai/ID or google/ID`)
  const endpoint = await resolveEndpoint(home, provider, chosen).catch((error: unknown) => {
    throw failure(messageOf(error))
  })
  const id = rest.join('/')
  const model = await connect(chosen.type, endpoint, id)
  const timeout = AbortSignal.timeout(TIMEOUT_MINUTES * 60_000)
  const files = references.map((data) => ({ type: 'file' as const, mediaType: 'image/png', data }))
  let answer: Answer
  try {
    answer = await model.doGenerate({
      prompt,
      n: 1,
      files: files.length > 0 ? files : undefined,
      size: undefined,
      aspectRatio: undefined,
      seed: undefined,
      mask: undefined,
      providerOptions: {},
      abortSignal: AbortSignal.any([signal, timeout]),
    })
  } catch (error) {
    signal.throwIfAborted()
    throw failure(
      timeout.aborted ? `no answer in ${TIMEOUT_MINUTES} minutes` : messageOf(explain(error, endpoint, name)),
    )
  }
  payer.pay(await usageOf(answer, chosen.models[id]?.price, endpoint.baseUrl, id), name)
  const [image] = answer.images
  if (!image) throw failure('it answered without an image, and may have declined the prompt')
  return typeof image === 'string' ? Buffer.from(image, 'base64') : image
}

/** Returns undefined when the settings name no image model. */
export function imageModelFor(settings: Settings, home: string, payer: Payer): ImageModel | undefined {
  const name = settings.imageModel
  if (!name) return undefined
  return { name, generate: (request, signal) => requestImage({ settings, home, name, payer }, request, signal) }
}
