// The Gemini API. The SDK gives a call without a thought signature the placeholder that Google documents.
import { createGoogle } from '@ai-sdk/google'
import { z } from 'zod'
import { parseJson } from '@shared/errors'
import { parseExact } from '../base/exact-json'
import { isObject } from '../settings/file'
import { readingEvents, type EventReader } from './events'
import { fitId } from './prompt'
import { reasoningOf, thinks, type Protocol } from './protocol'

export const versioned = (baseUrl: string) => (/\/v\d\w*$/.test(baseUrl) ? baseUrl : `${baseUrl}/v1beta`)

const listSchema = z.object({
  models: z.array(z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()).optional() })),
})

const finishSchema = z.union([
  z.object({ candidates: z.array(z.object({ finishReason: z.string() })).min(1) }),
  z.object({ promptFeedback: z.object({ blockReason: z.string().regex(/^(?!.*UNSPECIFIED)./) }) }),
])

const callsSchema = z.object({
  candidates: z.array(z.object({ content: z.object({ parts: z.array(z.unknown()) }) })),
})

/** The SDK would round long numbers as it parses the arguments, but it passes on arguments that are text. */
function withArgumentsAsText(data: string): string {
  const chunk = data.includes('"functionCall"') ? parseExact(data) : undefined
  const candidates = callsSchema.safeParse(chunk).data?.candidates
  if (!candidates) return data
  for (const part of candidates.flatMap(({ content }) => content.parts)) {
    const call = isObject(part) ? part.functionCall : undefined
    if (isObject(call) && isObject(call.args)) call.args = JSON.stringify(call.args)
  }
  return JSON.stringify(chunk)
}

/** No event closes the stream, and the usage may follow the finish reason. */
const reader: EventReader = {
  read: ({ data }) => ({
    data: [withArgumentsAsText(data)],
    state: finishSchema.safeParse(parseJson(data)).success ? 'finished' : undefined,
  }),
}

export const protocol: Protocol = {
  vision: true,
  roundsNumbers: true,
  imagesInResults: true,
  callId: (id) => fitId(id, 64),

  // An empty key keeps the SDK from taking one out of the environment.
  connect: ({ baseUrl, key, fetch }, modelId) =>
    createGoogle({
      baseURL: versioned(baseUrl),
      apiKey: key?.value ?? '',
      fetch: readingEvents(fetch, () => reader),
    }).languageModel(modelId),

  listing: ({ baseUrl, key }) => ({
    url: `${versioned(baseUrl)}/models?pageSize=1000`,
    headers: { 'x-goog-api-key': key?.value ?? '' },
  }),
  parseListing: (json) =>
    listSchema
      .parse(json)
      .models.filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
      .map(({ name }) => name.replace(/^models\//, '')),

  callOptions: (_, effort) => ({
    ...reasoningOf(effort),
    providerOptions: thinks(effort) ? { google: { thinkingConfig: { includeThoughts: true } } } : undefined,
  }),

  // `$schema` is not among the keywords that Gemini lists.
  toolSchema: (schema) => ({ ...schema, $schema: undefined }),
}
