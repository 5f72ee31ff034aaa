// The model form's side in the main process. Keys come in here, and none goes out.
import { UserError } from '@shared/errors'
import type { Connection, ProviderChoice, Reply } from '@shared/ipc'
import { providerSchema, type ProviderSettings } from '@shared/settings'
import type { Core } from '../app/core'
import { providersOf } from '../models'
import { providerPresets, testConnection } from '../models/connection'
import { keySource, saveKey } from '../settings/keys'
import { presetOf } from '../settings/presets'

/** Long enough for a local server to load its model. */
const testTimeout = 60_000

/** A name that is not set up yet, such as the form's "custom", has the defaults. */
export const providerNamed = (core: Core, name: string): ProviderSettings =>
  providersOf(core.settings().settings).get(name) ?? providerSchema.parse({})

/** Those that are reached at an address. The built-in one has a form of its own. */
export function listProviders(core: Core): Promise<ProviderChoice[]> {
  const names = new Set([...Object.keys(core.settings().settings.providers), ...providerPresets.map(({ id }) => id)])
  return Promise.all(
    [...names]
      .map((name) => ({ name, settings: providerNamed(core, name) }))
      .filter(({ settings }) => settings.type !== 'builtin')
      .map(async ({ name, settings }) => ({
        name,
        label: providerPresets.find(({ id }) => id === name)?.label ?? name,
        type: settings.type,
        baseUrl: settings.baseUrl ?? (providerPresets.find(({ id }) => id === name)?.baseUrl || undefined),
        models: Object.keys(settings.models),
        keySource: await keySource(core.home, name, settings),
      })),
  )
}

/** The form's fields over what the settings file says of that provider. */
function settingsOf(core: Core, { provider, type, baseUrl }: Connection): ProviderSettings {
  const saved = core.settings().settings.providers[provider]
  const parsed = providerSchema.safeParse({ ...saved, type, baseUrl: baseUrl || undefined })
  if (!parsed.success || (!baseUrl && type === 'openai-compatible')) throw new UserError('ui.models.badAddress')
  return parsed.data
}

/** A key was given for one server. Only typing it again sends it to another. */
async function assertKeyStaysHome(core: Core, connection: Connection): Promise<void> {
  const { provider, key } = connection
  const known = (await listProviders(core)).find(({ name }) => name === provider)
  const originOf = (settings: ProviderSettings): string | undefined =>
    URL.parse(settings.baseUrl ?? presetOf(provider, settings)?.baseUrl ?? '')?.origin
  if (!key && known?.keySource && originOf(providerNamed(core, provider)) !== originOf(settingsOf(core, connection)))
    throw new UserError('ui.models.keyAgain')
}

export async function tryConnection(core: Core, connection: Connection): Promise<Reply<'models.test'>> {
  await assertKeyStaysHome(core, connection)
  const { provider, key, model } = connection
  return testConnection(
    {
      provider,
      settings: settingsOf(core, connection),
      home: core.home,
      key: key || undefined,
      model: model || undefined,
    },
    AbortSignal.timeout(testTimeout),
  )
}

export async function saveConnection(core: Core, connection: Connection): Promise<Reply<'models.save'>> {
  const { provider, key, model } = connection
  const { type, baseUrl } = settingsOf(core, connection)
  if (!model) throw new UserError('ui.models.needsModel')
  await assertKeyStaysHome(core, connection)
  core.saveSettings([
    { path: ['providers', provider, 'type'], value: type },
    { path: ['providers', provider, 'baseUrl'], value: baseUrl },
    { path: ['model'], value: `${provider}/${model}` },
  ])
  return { keySavedIn: key ? await saveKey(core.home, provider, key) : undefined }
}
