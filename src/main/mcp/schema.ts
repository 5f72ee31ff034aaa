// A server's schema, changed only where a provider would refuse the whole request for it.
import { isObject, type Json } from '../settings/file'

const NAMED = ['properties', 'patternProperties', '$defs', 'definitions']
const NESTED = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf']
const NOT_AT_TOP = ['anyOf', 'oneOf', 'allOf', 'not', 'enum']

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** OpenAI wants to be told what every array holds. */
function withItems(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withItems)
  if (!isObject(schema)) return schema
  const entries = Object.entries(schema).map(([key, value]): [string, unknown] =>
    NAMED.includes(key) && isObject(value)
      ? [key, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, withItems(inner)]))]
      : [key, NESTED.includes(key) ? withItems(value) : value],
  )
  const lacksItems = [schema.type].flat().includes('array') && !('items' in schema)
  return Object.fromEntries(lacksItems ? [...entries, ['items', {}]] : entries)
}

/** The top must be a plain object. So its alternatives lend it their fields, and are told in words. */
export function portableSchema(schema: Json): Json {
  const entries = Object.entries(schema).filter(([key]) => key !== '$schema')
  const top = Object.fromEntries(entries.filter(([key]) => !NOT_AT_TOP.includes(key)))
  const moved = entries.filter(([key]) => NOT_AT_TOP.includes(key))

  const branches = [schema.allOf, schema.anyOf, schema.oneOf].flatMap(listOf)
  const fields = [schema, ...branches].flatMap((part) =>
    isObject(part) && isObject(part.properties) ? Object.entries(part.properties) : [],
  )
  const properties = [...Map.groupBy(fields, ([name]) => name)].map(([name, forms]): [string, unknown] => [
    name,
    forms.length === 1 ? forms[0]?.[1] : { anyOf: forms.map(([, form]) => form) },
  ])
  if (moved.length > 0) {
    const rule = `The arguments must also match ${JSON.stringify(Object.fromEntries(moved))}`
    top.description = typeof top.description === 'string' ? `${top.description}\n${rule}` : rule
  }
  return withItems({ ...top, type: 'object', properties: Object.fromEntries(properties) }) as Json
}
