import type { JSONSchema7, LanguageModelV4FunctionTool } from '@ai-sdk/provider'
import { UsageError } from '@shared/errors'
import type { ProviderSettings, Settings } from '@shared/settings'
import { ANTHROPIC_KEY_VARIABLE } from '../settings/keys'
import { resolveEndpoint } from './endpoint'
import { explain, Fault } from './failure'
import type { Model, ToolSpec } from './model'
import { toPrompt } from './prompt'
import { loadProtocol } from './protocol'
import { readReply } from './stream'

/** Providers that need no entry in the settings, each with the model that its key alone chooses. */
const builtIn = [{ type: 'anthropic', variable: ANTHROPIC_KEY_VARIABLE, model: 'claude-sonnet-5-5' }] as const

function providersOf(settings: Settings): Map<string, ProviderSettings> {
  const providers = new Map(Object.entries(settings.providers))
  for (const { type } of builtIn) {
    const own = providers.get(type)
    // An entry with no address only adjusts the built-in provider, whatever its `type` defaulted to.
    if (!own?.baseUrl) providers.set(type, { models: {}, ...own, type })
  }
  return providers
}

export function chosenModelName(settings: Settings): string | undefined {
  const keyed = builtIn.find(({ variable }) => process.env[variable]?.trim())
  return settings.model ?? (keyed && `${keyed.type}/${keyed.model}`)
}

/** The environment variables that hold model keys. Commands must not see them. */
export function keyVariables(settings: Settings): string[] {
  const named = Object.values(settings.providers).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? [])
  return [...new Set([...builtIn.map(({ variable }) => variable), ...named])]
}

export async function openModel(settings: Settings, home: string): Promise<Model> {
  const name = chosenModelName(settings)
  if (!name) throw new UsageError('models.none')
  const [provider = '', ...rest] = name.split('/')
  const id = rest.join('/')
  const providers = providersOf(settings)
  const chosen = providers.get(provider)
  if (!chosen) throw new UsageError('models.unknownProvider', { provider, known: [...providers.keys()].join(', ') })

  const endpoint = await resolveEndpoint(home, provider, chosen)
  const protocol = await loadProtocol(chosen.type)
  const client = protocol.connect(endpoint, id)
  const { vision = protocol.vision, maxOutputTokens } = chosen.models[id] ?? {}

  return {
    name,
    vision,
    contextWindow: chosen.models[id]?.contextWindow ?? 128_000,
    async reply({ system, entries, tools }, onDelta, signal) {
      const prompt = toPrompt(system, entries, { ...protocol, vision })
      try {
        const { stream, response } = await client.doStream({
          prompt: protocol.markForCache?.(prompt) ?? prompt,
          tools: tools.map(toFunction),
          maxOutputTokens,
          abortSignal: signal,
        })
        if (response?.headers?.['content-type']?.includes('html')) {
          await stream.cancel()
          throw new Fault('models.wrongAddress')
        }
        return await readReply(stream, entries, onDelta)
      } catch (error) {
        signal.throwIfAborted()
        throw explain(error, endpoint, id)
      }
    },
  }
}

const toFunction = ({ name, description, parameters }: ToolSpec): LanguageModelV4FunctionTool => ({
  type: 'function',
  name,
  description,
  inputSchema: parameters as JSONSchema7,
})
