// Anthropic refuses a whole request for one argument named like `$top` or `filter[id]`, so such a name gets an alias.
import { isExactNumber } from '../base/exact-json'
import { isObject, mapValues, type Json } from '../settings/file'
import { argumentNameOf } from './names'
import { nameOfStep } from './schema'

/** Keywords whose keys are names, and keywords whose values are data. Under any other there may be schemas. */
const NAMED = ['patternProperties', '$defs', 'definitions']
const DATA = ['const', 'enum', 'default', 'examples']

const mapEntries = (object: Json, change: (key: string, value: unknown) => [string, unknown]): Json =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => change(key, value)))

export interface AliasedSchema {
  schema: Json
  /** The model's arguments under the names that the server knows. */
  restore(args: Json): Json
}

export function aliasArguments(inputSchema: Json): AliasedSchema {
  const originals = new Map<string, string>()

  function aliasOf(name: string): string {
    const alias = argumentNameOf(name)
    if (alias !== name) originals.set(alias, name)
    return alias
  }

  /** The tool's description still speaks of the original name. */
  function aliasProperty(name: string, value: unknown): [string, unknown] {
    const alias = aliasOf(name)
    const schema = rename(value)
    if (alias === name || !isObject(schema)) return [alias, schema]
    const own = typeof schema.description === 'string' ? `: ${schema.description}` : ''
    return [alias, { ...schema, description: name + own }]
  }

  const aliasPointer = (pointer: string): string =>
    pointer.replace(/(?<=\/properties\/)[^/]+/g, (step) => argumentNameOf(nameOfStep(step)))

  function rename(schema: unknown): unknown {
    if (Array.isArray(schema)) return schema.map(rename)
    if (!isObject(schema)) return schema
    return mapEntries(schema, (key, value) => {
      if (key === 'properties' && isObject(value)) return [key, mapEntries(value, aliasProperty)]
      if (key === 'required' && Array.isArray(value)) return [key, value.map((name) => aliasOf(String(name)))]
      if (key === '$ref' && typeof value === 'string') return [key, aliasPointer(value)]
      if (NAMED.includes(key) && isObject(value)) return [key, mapValues(value, rename)]
      return [key, DATA.includes(key) ? value : rename(value)]
    })
  }

  // An alias ends in a hash, so a key that equals one is that alias at any depth.
  const restoreObject = (args: Json): Json =>
    mapEntries(args, (key, value) => [originals.get(key) ?? key, restoreValue(value)])
  function restoreValue(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(restoreValue)
    return isObject(value) && !isExactNumber(value) ? restoreObject(value) : value
  }

  return { schema: rename(inputSchema) as Json, restore: restoreObject }
}
