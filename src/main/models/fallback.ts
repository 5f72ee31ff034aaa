// Two refusals that no list of models can foresee. Each is answered by asking once more, without what was refused.
import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4Prompt } from '@ai-sdk/provider'
import { refusalIn } from './failure'

type Client = Pick<LanguageModelV4, 'doStream'>
type Options = LanguageModelV4CallOptions

/** A signature holds only for the account, and sometimes the history, that it was made with. */
const STALE =
  /(invalid|corrupted)\W+(thought.)?signature|signature is not valid|encrypted.content|bound to a different/i
const NO_EFFORT = /reasoning|thinking|effort/i

const unsigned = (prompt: LanguageModelV4Prompt): LanguageModelV4Prompt =>
  prompt.map((message) => {
    if (message.role !== 'assistant') return message
    const content = message.content.filter(({ type }) => type !== 'reasoning')
    return { role: 'assistant', content: content.map((part) => ({ ...part, providerOptions: undefined })) }
  })

/** `plain` holds the options of a request with no effort. `refusedEfforts` is added to, and outlasts the client. */
export function withFallbacks(
  client: Client,
  plain: Partial<Options>,
  refusedEfforts: Set<Options['reasoning']>,
): Client {
  const effortless = (options: Options): Options => ({
    ...options,
    reasoning: undefined,
    providerOptions: plain.providerOptions,
  })
  return {
    async doStream(wanted) {
      const options = refusedEfforts.has(wanted.reasoning) ? effortless(wanted) : wanted
      try {
        return await client.doStream(options)
      } catch (error) {
        const said = refusalIn(error)
        if (STALE.test(said)) return client.doStream({ ...options, prompt: unsigned(options.prompt) })
        if (!options.reasoning || !NO_EFFORT.test(said)) throw error
        const result = await client.doStream(effortless(options))
        refusedEfforts.add(options.reasoning)
        return result
      }
    },
  }
}
