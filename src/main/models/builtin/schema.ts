// The engine's grammars know a part of JSON Schema, in which every property is required.
// So an optional property may be null there, and the null is dropped from the call.
import type { GbnfJsonSchema } from 'node-llama-cpp'
import { isObject, listOf, mapValues } from '../../settings/file'

type Schema = Record<string, unknown>

const ANY = { type: ['string', 'number', 'boolean', 'null'] }

function convert(schema: unknown): Schema {
  if (!isObject(schema)) return ANY
  const { description, type, properties, $ref } = schema
  const common = {
    ...(description === undefined ? {} : { description }),
    ...(isObject(schema.$defs) ? { $defs: mapValues(schema.$defs, convert) } : {}),
  }
  const choices = listOf(schema.anyOf ?? schema.oneOf)
  if (choices.length > 0) return { ...common, oneOf: choices.map(convert) }
  // A grammar can follow no other reference.
  if (typeof $ref === 'string') return { ...common, ...(/^#\/\$defs\/[^/]+$/.test($ref) ? { $ref } : ANY) }
  if ('const' in schema) return { ...common, const: schema.const }
  if (schema.enum) return { ...common, enum: schema.enum }
  if (Array.isArray(type)) return { ...common, oneOf: type.map((each: unknown) => convert({ ...schema, type: each })) }
  // Upper limits are left to the tool's own check: a grammar spells out each repetition.
  if (type === 'array') return { ...common, type, items: convert(schema.items), minItems: schema.minItems }
  if (type !== 'object') return { ...common, ...(type ? { type } : ANY) }
  if (!isObject(properties)) {
    const more = schema.additionalProperties
    return { ...common, type, additionalProperties: isObject(more) ? convert(more) : more !== false }
  }
  const property = (value: unknown, key: string): Schema => {
    if (listOf(schema.required).includes(key)) return convert(value)
    const { description: about, ...rest } = convert(value)
    return { description: about, oneOf: [{ type: 'null' }, rest] }
  }
  return { ...common, type, properties: mapValues(properties, property) }
}

export const toGrammarSchema = (schema: Schema) => convert(schema) as GbnfJsonSchema

export function withoutOmitted(value: unknown, schema: unknown): unknown {
  const { items, properties, required } = isObject(schema) ? schema : {}
  if (Array.isArray(value)) return value.map((item) => withoutOmitted(item, items))
  if (!isObject(value)) return value
  const kept = Object.entries(value).filter(([key, inner]) => inner !== null || listOf(required).includes(key))
  return mapValues(Object.fromEntries(kept), (inner, key) =>
    withoutOmitted(inner, isObject(properties) ? properties[key] : undefined),
  )
}
