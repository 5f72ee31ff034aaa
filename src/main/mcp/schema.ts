// A server's schema is changed only where a provider would refuse the whole request for it.
import { unescape } from 'node:querystring'
import { isObject, listOf, mapValues, type Json } from '../settings/file'

const NAMED = ['properties', 'patternProperties', '$defs', 'definitions']
const LISTS = ['prefixItems', 'anyOf', 'oneOf', 'allOf']
const NESTED = ['items', 'additionalProperties', 'not']
const NOT_AT_TOP = ['anyOf', 'oneOf', 'allOf', 'not', 'enum']

const TYPES: unknown[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']
const BOUND = /^(m(in|ax)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/
const TEXTS = ['title', 'description', 'format', 'pattern']

/** The name that one step of a JSON pointer stands for. */
export const nameOfStep = (step: string): string => unescape(step).replaceAll('~1', '/').replaceAll('~0', '~')

/** What a `$ref` within the schema points to. */
export function resolveRef(root: Json, ref: unknown): unknown {
  if (typeof ref !== 'string' || !/^#(\/|$)/.test(ref)) return undefined
  const steps = ref.split('/').slice(1)
  return steps.reduce<unknown>((at, step) => (at as Json | null | undefined)?.[nameOfStep(step)], root)
}

function isValid(key: string, value: unknown, root: Json): boolean {
  if (key === 'type') return [value].flat().length > 0 && [value].flat().every((type) => TYPES.includes(type))
  if (key === '$ref') return isObject(resolveRef(root, value))
  if (key === 'required') return Array.isArray(value) && value.every((name) => typeof name === 'string')
  if (key === 'enum' || key === 'examples' || LISTS.includes(key)) return listOf(value).length > 0
  if (NAMED.includes(key)) return isObject(value)
  if (BOUND.test(key)) return typeof value === 'number'
  return !TEXTS.includes(key) || typeof value === 'string'
}

/** Drops each keyword that JSON Schema does not allow in that form. The server still checks the arguments. */
function wellFormed(schema: unknown, root: Json): unknown {
  if (typeof schema === 'boolean') return schema
  if (!isObject(schema)) return {}
  const inner = (part: unknown): unknown => wellFormed(part, root)
  const entries = Object.entries(schema)
    .filter(([key, value]) => isValid(key, value, root))
    .map(([key, value]): [string, unknown] => {
      if (NAMED.includes(key)) return [key, mapValues(value, inner)]
      if (LISTS.includes(key)) return [key, listOf(value).map(inner)]
      if (key === 'required') return [key, [...new Set(listOf(value))]]
      // Older drafts wrote a tuple so.
      if (key === 'items' && listOf(value).length > 0) return [key, { anyOf: listOf(value).map(inner) }]
      return [key, NESTED.includes(key) ? inner(value) : value]
    })
  // OpenAI wants to be told what every array holds.
  const lacksItems = [schema.type].flat().includes('array') && !('items' in schema)
  return Object.fromEntries(lacksItems ? [...entries, ['items', {}]] : entries)
}

/** Providers need a plain object at the top, so the fields of its alternatives move there, and its description states the rule. */
export function portableSchema(schema: Json): Json {
  const entries = Object.entries(schema).filter(([key]) => key !== '$schema' && key !== '$ref')
  const top = Object.fromEntries(entries.filter(([key]) => !NOT_AT_TOP.includes(key)))
  const moved = entries.filter(([key]) => NOT_AT_TOP.includes(key))

  const branches = [schema, ...[schema.allOf, schema.anyOf, schema.oneOf].flatMap(listOf)]
  const referred = branches.map((part) => isObject(part) && resolveRef(schema, part.$ref))
  const fields = [...branches, ...referred].flatMap((part) =>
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
  const plain = { ...top, type: 'object', properties: Object.fromEntries(properties) }
  return wellFormed(plain, plain) as Json
}
