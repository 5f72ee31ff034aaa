import { UsageError, UserError } from '@shared/errors'
import type { ProviderSettings } from '@shared/settings'
import { keyVariable, readKey, type Key } from '../settings/keys'
import { presetOf } from '../settings/presets'
import { httpFetch } from './network'

/** Where requests go, and with which key. */
export interface Endpoint {
  baseUrl: string
  key?: Key
  fetch: typeof fetch
}

export const bearerOf = (key?: Key): Record<string, string> => (key ? { authorization: `Bearer ${key.value}` } : {})

/** A redirect could carry the key to another host. */
const fetchWithoutRedirects: typeof fetch = (input, init) => httpFetch(input, { ...init, redirect: 'manual' })

export async function resolveEndpoint(
  home: string,
  provider: string,
  settings: ProviderSettings,
  givenKey?: string,
): Promise<Endpoint> {
  const preset = presetOf(provider, settings)
  const baseUrl = settings.baseUrl ?? preset?.baseUrl
  if (!baseUrl) throw new UsageError('models.noAddress', { provider })
  const key = givenKey?.trim() ? { value: givenKey.trim() } : await readKey(home, provider, settings)
  const variable = keyVariable(provider, settings)
  if (!key && variable && (settings.apiKeyEnv || preset?.model))
    throw new UserError('models.noKey', { provider, variable })
  // `fetch` would refuse such a key with a message that quotes it.
  if (key && /[^ -~]/.test(key.value)) throw new UserError('models.malformedKey', { provider })
  return { baseUrl: baseUrl.replace(/\/+$/, ''), key, fetch: fetchWithoutRedirects }
}
