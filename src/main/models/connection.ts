// What the window needs to set a provider up.
import { z } from 'zod'
import { t } from '@shared/i18n'
import type { ProviderSettings } from '@shared/settings'
import { ANTHROPIC_URL, resolveEndpoint, type Endpoint } from './endpoint'
import { explain, Fault } from './failure'
import { toPrompt } from './prompt'
import { loadProtocol, type Protocol } from './protocol'
import { readReply } from './stream'

export interface ProviderPreset {
  id: string
  label: string
  type: ProviderSettings['type']
  /** Empty when the user must give it. */
  baseUrl: string
  needsKey: boolean
}

const type = 'openai-compatible'

export const providerPresets: ProviderPreset[] = [
  { id: 'anthropic', label: 'Anthropic', type: 'anthropic', baseUrl: ANTHROPIC_URL, needsKey: true },
  { id: 'openrouter', label: 'OpenRouter', type, baseUrl: 'https://openrouter.ai/api/v1', needsKey: true },
  { id: 'deepseek', label: 'DeepSeek', type, baseUrl: 'https://api.deepseek.com/v1', needsKey: true },
  { id: 'ollama', label: 'Ollama', type, baseUrl: 'http://127.0.0.1:11434/v1', needsKey: false },
  { id: 'lmstudio', label: 'LM Studio', type, baseUrl: 'http://127.0.0.1:1234/v1', needsKey: false },
  { id: 'vllm', label: 'vLLM', type, baseUrl: 'http://127.0.0.1:8000/v1', needsKey: false },
  { id: 'custom', label: t('models.customProvider'), type, baseUrl: '', needsKey: false },
]

export interface ConnectionRequest {
  provider: string
  settings: ProviderSettings
  /** Absent: the stored one. */
  key?: string
  home: string
  /** An id without the provider. It is asked for a few tokens, since some servers list their models for any key. */
  model?: string
}

/** A failure is a `UserError`; an abort rejects with the signal's reason, and a timeout is a failure. */
export async function testConnection(request: ConnectionRequest, signal: AbortSignal): Promise<{ models: string[] }> {
  const { provider, settings, key, home, model } = request
  const endpoint = await resolveEndpoint(home, provider, settings, key)
  const protocol = await loadProtocol(settings.type)
  try {
    if (!model) return { models: await listModels(protocol, endpoint, signal) }
    // Not every server that chats has a list.
    const models = await listModels(protocol, endpoint, signal).catch(() => [model])
    const prompt = toPrompt('', [{ type: 'user', text: 'Say OK.' }], protocol)
    const { stream } = await protocol
      .connect(endpoint, model)
      .doStream({ prompt, maxOutputTokens: 16, abortSignal: signal })
    await readReply(stream, [], () => {})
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
  // A redirect could carry the key to another host.
  const response = await fetch(url, { headers, signal, redirect: 'manual' })
  const responseBody = await response.text()
  if (!response.ok) throw Object.assign(new Error(response.statusText), { statusCode: response.status, responseBody })
  try {
    return listSchema.parse(JSON.parse(responseBody)).data?.map(({ id }) => id) ?? []
  } catch {
    throw new Fault('models.wrongAddress')
  }
}
