// Tries a provider's address and key, for the window and the doctor.
import { z } from 'zod'
import { UsageError } from '@shared/errors'
import { t } from '@shared/i18n'
import type { ProviderSettings } from '@shared/settings'
import { presets, type Preset } from '../settings/presets'
import { resolveEndpoint, type Endpoint } from './endpoint'
import { explain, Fault } from './failure'
import { createReplyMeter, limitedFetch } from './limits'
import { toPrompt } from './prompt'
import { loadProtocol, type Protocol } from './protocol'
import { readReply } from './stream'

/** What the model form offers. The address is empty where the user must give it. */
export const providerPresets: Pick<Preset, 'id' | 'label' | 'baseUrl'>[] = [
  ...presets,
  { id: 'custom', label: t('models.customProvider'), baseUrl: '' },
]

export interface ConnectionRequest {
  provider: string
  settings: ProviderSettings
  /** Without a key here, the stored one is used. */
  key?: string
  home: string
  /** An id without the provider. It is asked for a few tokens, since some servers list their models for any key. */
  model?: string
}

/** A failure is a `UserError`; an abort rejects with the signal's reason, and a timeout is a failure. */
export async function testConnection(request: ConnectionRequest, signal: AbortSignal): Promise<{ models: string[] }> {
  const { provider, settings, key, home, model } = request
  if (settings.type === 'builtin') throw new UsageError('models.noAddress', { provider })
  const endpoint = await resolveEndpoint(home, provider, settings, key)
  const protocol = await loadProtocol(settings.type)
  try {
    if (!model) return { models: await listModels(protocol, endpoint, signal) }
    // Not every server that chats has a list.
    const models = await listModels(protocol, endpoint, signal).catch(() => [model])
    const prompt = toPrompt('', [{ type: 'user', text: 'Say OK.' }], { ...protocol, model: `${provider}/${model}` })
    const meter = createReplyMeter(endpoint.fetch)
    const { stream } = await protocol
      .connect({ ...endpoint, fetch: meter.fetch }, model)
      .doStream({ ...protocol.callOptions(model, undefined), prompt, maxOutputTokens: 16, abortSignal: signal })
    await readReply(stream, [], () => {}, meter)
    return { models }
  } catch (error) {
    const timedOut = signal.reason instanceof Error && signal.reason.name === 'TimeoutError'
    if (!timedOut) signal.throwIfAborted()
    throw explain(timedOut ? new Fault('models.silent') : error, endpoint, model)
  }
}

// Ollama lists `null` until a model is pulled.
const listSchema = z.object({ data: z.array(z.object({ id: z.string() })).nullable() })

async function listModels(protocol: Protocol, endpoint: Endpoint, signal: AbortSignal): Promise<string[]> {
  const { url, headers } = protocol.listing(endpoint)
  const response = await limitedFetch(endpoint.fetch)(url, { headers, signal })
  const responseBody = await response.text()
  if (!response.ok) throw Object.assign(new Error(response.statusText), { statusCode: response.status, responseBody })
  try {
    const json: unknown = JSON.parse(responseBody)
    return protocol.parseListing?.(json) ?? listSchema.parse(json).data?.map(({ id }) => id) ?? []
  } catch {
    throw new Fault('models.wrongAddress')
  }
}
