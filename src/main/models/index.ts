import type { ReportedFacts } from '@shared/channels/models'
import { UsageError } from '@shared/errors'
import type { ProviderSettings, Settings } from '@shared/settings'
import { presetOf, presets, variableSetFor } from '../settings/presets'
import { openBuiltin } from './builtin'
import { resolveEndpoint } from './endpoint'
import { learnFacts } from './facts'
import type { Model } from './model'
import { loadProtocol } from './protocol'
import { requestReply } from './request'
import { isLocalServer } from './silence'

const WITHOUT_ADDRESS = [
  { id: 'chatgpt', type: 'chatgpt' },
  { id: 'builtin', type: 'builtin' },
] as const

/** Returns every provider: those in the settings, the presets, the ChatGPT plan and the built-in one. */
export function providersOf(settings: Settings): Map<string, ProviderSettings> {
  const providers = new Map(Object.entries(settings.providers))
  for (const { id, type } of [...presets, ...WITHOUT_ADDRESS]) {
    const own = providers.get(id)
    // An entry with no address only adjusts the preset, whatever its `type` defaulted to.
    if (!own?.baseUrl) providers.set(id, { models: {}, ...own, type })
  }
  return providers
}

/** The hosted providers whose usual variable is set, each with the id of the model that its key alone chooses. */
export function keysInEnvironment(): { provider: string; variable: string; model: string }[] {
  return presets.flatMap((preset) => {
    const variable = variableSetFor(preset)
    return variable && preset.model ? { provider: preset.id, variable, model: preset.model } : []
  })
}

export function chosenModelName(settings: Settings): string | undefined {
  const keyed = keysInEnvironment().find(({ provider }) => {
    const own = settings.providers[provider]
    return !own || presetOf(provider, own)
  })
  return settings.model ?? (keyed && `${keyed.provider}/${keyed.model}`)
}

/** The environment variables that hold our keys. Commands must not see them. */
export function keyVariables(settings: Settings): string[] {
  const named = Object.values(settings.providers).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? [])
  const search = ['BRAVE_API_KEY', 'TAVILY_API_KEY', settings.webSearch.apiKeyEnv ?? []].flat()
  return [...new Set([...presets.flatMap(({ variables }) => variables), ...named, ...search])]
}

function findModel(settings: Settings, name: string): { provider: string; id: string; chosen: ProviderSettings } {
  const [provider = '', ...rest] = name.split('/')
  const providers = providersOf(settings)
  const chosen = providers.get(provider)
  if (!chosen) throw new UsageError('models.unknownProvider', { provider, known: [...providers.keys()].join(', ') })
  return { provider, id: rest.join('/'), chosen }
}

/** A built-in model has no server to ask, and no entry in the catalogue. */
export async function reportedFacts(settings: Settings, home: string, name: string): Promise<ReportedFacts> {
  const { provider, id, chosen } = findModel(settings, name)
  if (chosen.type === 'builtin') return {}
  const endpoint = await resolveEndpoint(home, provider, chosen)
  const protocol = await loadProtocol(chosen.type)
  return (await learnFacts({ home, provider, settings: chosen, id, endpoint, protocol })).reported()
}

export async function openModel(settings: Settings, home: string): Promise<Model> {
  const name = chosenModelName(settings)
  if (!name) throw new UsageError('models.none')
  const { provider, id, chosen } = findModel(settings, name)
  const own = chosen.models[id]
  if (chosen.type === 'builtin') return openBuiltin(name, id, own, home)

  const endpoint = await resolveEndpoint(home, provider, chosen)
  const protocol = await loadProtocol(chosen.type)
  const known = await learnFacts({ home, provider, settings: chosen, id, endpoint, protocol })
  const { facts } = known
  const served = { name, id, endpoint, protocol, facts }
  return {
    name,
    vision: facts.vision,
    isLocal: isLocalServer(endpoint.baseUrl),
    get contextWindow() {
      return facts.contextWindow
    },
    get windowAdvice() {
      return known.windowAdvice()
    },
    load: known.load,
    async reply(request, onDelta, signal) {
      try {
        return await requestReply(served, request, onDelta, signal)
      } finally {
        // Any request may have loaded the model, or loaded it again with another window, also one that failed.
        if (!signal.aborted) await known.refresh()
      }
    },
  }
}
