// Mends a server's answers before the SDK parses them. It would round long numbers, and refuse a whole answer for one odd part.
import { isDeepStrictEqual } from 'node:util'
import { isSpecType } from '@modelcontextprotocol/client'
import { isExactNumber, parseExact } from '../base/exact-json'
import { isObject, type Json } from '../settings/file'

const textOrNothing = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined)

const VALUE_KEYWORDS = ['const', 'enum', 'default', 'examples']

/** The SDK would round a long id among a schema's values, and the model would copy that, so these go into the description. */
function withLongValuesAsText(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withLongValuesAsText)
  if (!isObject(schema) || isExactNumber(schema)) return schema
  const entries = Object.entries(schema)
  const long = entries.filter(([key, value]) => VALUE_KEYWORDS.includes(key) && [value].flat().some(isExactNumber))
  const kept = entries
    .filter((entry) => !long.includes(entry))
    .map(([key, value]) => [key, withLongValuesAsText(value)])
  if (long.length > 0)
    kept.push([
      'description',
      `${textOrNothing(schema.description) ?? ''} ${JSON.stringify(Object.fromEntries(long))}`.trim(),
    ])
  return Object.fromEntries(kept)
}

/** The output schema is left out, since the call has had its effect by the time a result misses it. */
function mendTool(tool: unknown): Json[] {
  if (!isObject(tool) || typeof tool.name !== 'string') return []
  const given = withLongValuesAsText(tool.inputSchema)
  const schema = isObject(given) ? given : {}
  const { properties, required } = schema
  return [
    {
      name: tool.name,
      title: textOrNothing(tool.title),
      description: textOrNothing(tool.description),
      annotations: { readOnlyHint: isObject(tool.annotations) && tool.annotations.readOnlyHint === true },
      inputSchema: {
        ...schema,
        $schema: undefined,
        type: 'object',
        properties: isObject(properties) ? properties : undefined,
        required: Array.isArray(required) ? required.filter((name) => typeof name === 'string') : undefined,
      },
    },
  ]
}

const asText = (value: unknown): Json => ({ type: 'text', text: textOrNothing(value) ?? JSON.stringify(value) })

/** Serialisers of other languages write null for a field that has no value. */
const withoutNulls = (object: Json): Json =>
  Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) =>
      value === null ? [] : [[key, isObject(value) ? withoutNulls(value) : value]],
    ),
  )

function mendBlock(block: unknown): Json {
  if (!isObject(block)) return asText(block)
  if (block.type === 'text') return asText(block.text ?? '')
  const mended = withoutNulls(block)
  // An image that comes as a data URL would otherwise reach the model as pages of text.
  if (typeof mended.data === 'string') mended.data = mended.data.replace(/^data:[^,]*;base64,/, '')
  return isSpecType.ContentBlock(mended) ? mended : asText(block)
}

/** Many servers repeat their data as text, and Python's SDK wraps a plain value in `result`. */
function repeats({ text }: Json, data: unknown): boolean {
  if (typeof text !== 'string') return false
  const readings = [text, parseExact(text)].flatMap((value) => [value, { result: value }])
  return readings.some((reading) => isDeepStrictEqual(reading, data))
}

/** Structured content becomes one more text, in which its numbers are safe. */
function mendCallResult({ content, structuredContent, isError, ...rest }: Json): Json {
  const blocks = [content ?? []].flat().map(mendBlock)
  const isNew = (structuredContent ?? null) !== null && !blocks.some((block) => repeats(block, structuredContent))
  return {
    ...withoutNulls(rest),
    content: isNew ? [...blocks, asText(structuredContent)] : blocks,
    isError: Boolean(isError),
  }
}

const without = (object: Json, name: string): Json =>
  Object.fromEntries(Object.entries(object).filter(([key]) => key !== name))

function mend(message: unknown): unknown {
  if (Array.isArray(message)) return message.map(mend)
  if (!isObject(message)) return message
  // The SDK drops an answer that has both fields, and the call would wait for its timeout.
  if (message.error === null) return mend(without(message, 'error'))
  if (isObject(message.error) && 'result' in message) return without(message, 'result')
  if (!isObject(message.result)) return message
  const { result } = message
  if ('content' in result || 'structuredContent' in result) return { ...message, result: mendCallResult(result) }
  if (!Array.isArray(result.tools)) return message
  // Some servers end their last page with an empty cursor, and answer that cursor with the first page.
  const page = withoutNulls({ ...result, nextCursor: result.nextCursor || null })
  return { ...message, result: { ...page, tools: result.tools.flatMap(mendTool) } }
}

/** Any other text comes back as it is. */
export function mendMessage(text: string): string {
  const message = parseExact(text)
  const mended = mend(message)
  return mended === message ? text : JSON.stringify(mended)
}
