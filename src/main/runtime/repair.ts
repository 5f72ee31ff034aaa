// Mends what models commonly get wrong in arguments, guided by the tool's JSON Schema.
import type { z } from 'zod'
import { isObject, type Json } from '../settings/file'

type Schema = z.core.JSONSchema.JSONSchema

/** Other agents' argument names. They apply only where the tool has the name on the right and not the one on the left. */
const SYNONYMS = new Map([
  ['file_path', 'path'],
  ['old_string', 'old_text'],
  ['new_string', 'new_text'],
  ['replace_all', 'all'],
  ['pattern', 'query'],
  ['include', 'glob'],
])

const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

/** Gives fields the schema's names, where they go by another spelling. */
function withOwnNames(input: Json, { properties = {} }: Schema): Json {
  const ownName = (name: string): string => {
    const spellings = [name, snakeCase(name), SYNONYMS.get(snakeCase(name)) ?? name]
    const own = spellings.find((spelling) => Object.hasOwn(properties, spelling)) ?? name
    return Object.hasOwn(input, own) ? name : own
  }
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [ownName(name), value]))
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function typeOf(value: unknown): string {
  return Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value
}

/** Undefined if `value` does not plainly stand for one of `type`. */
function convert(value: unknown, type: string): unknown {
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined
  const parsed = typeof value === 'string' ? parseJson(type === 'boolean' ? value.toLowerCase() : value) : value
  if (typeOf(parsed) === type) return parsed
  if (type === 'boolean' && (parsed === 0 || parsed === 1)) return parsed === 1
  return type === 'array' ? [isObject(parsed) ? parsed : value] : undefined
}

/** What cannot be mended is left for validation to name. */
export function repair(value: unknown, schema: Schema, warnings: string[], field = ''): unknown {
  const type = schema.type === 'integer' ? 'number' : schema.type
  const converted = typeof type === 'string' && typeOf(value) !== type ? convert(value, type) : undefined
  if (converted !== undefined)
    warnings.push(`${field || 'arguments'} was converted from ${typeOf(value)} to ${typeOf(converted)}`)
  const result = converted ?? value

  const { items, properties, required } = schema
  if (Array.isArray(result) && isObject(items)) {
    return result.map((item, index) => repair(item, items, warnings, `${field}[${index}]`))
  }
  if (!isObject(result) || !properties) return result
  const fields = Object.entries(withOwnNames(result, schema)).flatMap(([name, inner]) => {
    const path = field ? `${field}.${name}` : name
    const innerSchema = Object.hasOwn(properties, name) ? properties[name] : undefined
    if (innerSchema === undefined && isObject(schema.additionalProperties)) return [[name, inner]]
    if (innerSchema === undefined) warnings.push(`the unknown field ${path} was ignored`)
    // Some providers make models send null for what they mean to leave out.
    if (innerSchema === undefined || (inner === null && !required?.includes(name))) return []
    return [[name, isObject(innerSchema) && inner !== null ? repair(inner, innerSchema, warnings, path) : inner]]
  })
  return Object.fromEntries(fields)
}
