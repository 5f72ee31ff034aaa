// What the composer's model menu and the first run have to offer.
import type { ModelGroup } from '@shared/channels/models'
import { phrase } from '@shared/i18n'
import type { Reply } from '@shared/ipc'
import type { Core } from '../app/core'
import { keysInEnvironment } from '../models'
import { builtinChoices } from '../models/builtin'
import { testConnection } from '../models/connection'
import { listProviders, providerNamed } from './connections'

const listTimeout = 10_000

export async function modelGroups(core: Core): Promise<ModelGroup[]> {
  const { providers, model } = core.settings().settings
  const served = (await listProviders(core))
    .filter(({ name, keySource }) => keySource || name in providers || model?.startsWith(`${name}/`))
    .map(({ name, label, models }) => ({ provider: name, label, models }))
  const downloaded = builtinChoices(core.home).flatMap(({ id, ready }) => (ready ? id : []))
  const files = Object.entries(providers.builtin?.models ?? {}).flatMap(([id, { file }]) => (file ? id : []))
  const models = [...downloaded, ...files]
  return models.length > 0 ? [...served, { provider: 'builtin', label: phrase('local.title'), models }] : served
}

export async function listedModels(core: Core, provider: string): Promise<string[]> {
  const settings = providerNamed(core, provider)
  if (settings.type === 'builtin') return []
  return (await testConnection({ provider, settings, home: core.home }, AbortSignal.timeout(listTimeout))).models
}

export async function foundKeys(core: Core): Promise<Reply<'models.foundKeys'>> {
  const providers = await listProviders(core)
  return keysInEnvironment().flatMap(({ provider, variable, model }) => {
    // The settings may give that name to another server, which does not get the key.
    const known = providers.find(({ name, keySource }) => name === provider && keySource === 'environment')
    return known ? { label: known.label, variable, model: `${provider}/${model}` } : []
  })
}
