import { UsageError, UserError } from '@shared/errors'
import type { ProviderSettings } from '@shared/settings'
import { keyVariable, readKey, type Key } from '../settings/keys'
import { presetOf } from '../settings/presets'
import { modelFetch } from './model-fetch'

/** Where requests go, and with which key. */
export interface Endpoint {
  baseUrl: string
  key?: Key
  fetch: typeof fetch
  /** A ChatGPT plan covers the requests, and the key is the latest access token of its sign-in. */
  isPlan?: boolean
}

export const bearerOf = (key?: Key): Record<string, string> => (key ? { authorization: `Bearer ${key.value}` } : {})

export async function resolveEndpoint(
  home: string,
  provider: string,
  settings: ProviderSettings,
  givenKey?: string,
): Promise<Endpoint> {
  if (settings.type === 'chatgpt') {
    if (settings.baseUrl) throw new UsageError('chatgpt.fixedAddress', { provider })
    return (await import('./chatgpt/endpoint')).planEndpoint(home, modelFetch)
  }
  const preset = presetOf(provider, settings)
  const baseUrl = settings.baseUrl ?? preset?.baseUrl
  if (!baseUrl) throw new UsageError('models.noAddress', { provider })
  const key = givenKey?.trim() ? { value: givenKey.trim() } : await readKey(home, provider, settings)
  const variable = keyVariable(provider, settings)
  if (!key && variable && (settings.apiKeyEnv || preset?.model))
    throw new UserError('models.noKey', { provider, variable })
  // `Headers` would refuse such a key with a message that quotes it.
  if (key && /[^ -~]/.test(key.value)) throw new UserError('models.malformedKey', { provider })
  return { baseUrl: baseUrl.replace(/\/+$/, ''), key, fetch: modelFetch }
}
