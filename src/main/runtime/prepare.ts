// Turns a call as the model sent it into a tool and valid arguments. It repairs common mistakes by the tool's JSON Schema.
import { closest } from 'fastest-levenshtein'
import { z } from 'zod'
import type { ToolCall } from '@shared/conversation'
import { parseJson } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import { jsonSchemaOf } from '../api/json-schema'
import type { Need, Tool } from '../api/tool'
import { isObject, type Json } from '../settings/file'

interface Common {
  call: ToolCall
  title: Phrase
  warnings: string[]
  /** Empty for a call that cannot run. */
  needs: Need[]
}

export type RunnableCall = Common & { tool: Tool; args: Json }
export type PreparedCall = RunnableCall | (Common & { problem: string })

function describeIssues(tool: Tool, { issues }: z.ZodError): string {
  const problems = issues.map(({ code, input, path, message }) => {
    const cause =
      code === 'invalid_type' && input === undefined
        ? 'is missing'
        : `is wrong (${message.replace(/^Invalid \w+: /, '')})`
    return path.length > 0 ? `${z.core.toDotPath(path)} ${cause}` : message
  })
  const { properties = {}, required = [] } = jsonSchemaOf(tool)
  const names = Object.keys(properties).map((name) => (required.includes(name) ? name : `${name}?`))
  return `${problems.join('; ')}. Call ${tool.name}(${names.join(', ')}) again with that put right.`
}

export const unrunnable = (call: ToolCall, problem: string, warnings: string[] = []): PreparedCall => ({
  call,
  title: call.name,
  warnings,
  needs: [],
  problem,
})

export function prepareCall(tools: Tool[], call: ToolCall): PreparedCall {
  const warnings: string[] = []
  const failed = (problem: string): PreparedCall => unrunnable(call, problem, warnings)
  const tool =
    tools.find(({ name }) => name === call.name) ?? tools.find(({ aliases = {} }) => Object.hasOwn(aliases, call.name))
  if (!tool) {
    const nearest = closest(
      call.name.slice(0, 64),
      tools.map(({ name }) => name),
    )
    return failed(
      `There is no tool named ${JSON.stringify(call.name)}. The nearest is ${nearest}; use only the tools offered.`,
    )
  }

  const sent = parseJson(call.input.trim() || '{}')
  const input = typeof sent === 'string' ? parseJson(sent) : sent
  if (!isObject(input)) return failed(`The arguments are not a JSON object. Call ${tool.name} again with valid JSON.`)
  if (input !== sent) warnings.push('arguments was converted from string to object')

  const named = { ...tool.aliases?.[call.name], ...input }
  const adapted = tool.adapt?.(named) ?? named
  const repaired = tool.foreignSchema ? adapted : repair(adapted, jsonSchemaOf(tool), warnings)
  const parsed = tool.schema.safeParse(repaired, { reportInput: true })
  if (!parsed.success) return failed(describeIssues(tool, parsed.error))
  const args = parsed.data
  return { call, tool, args, warnings, title: tool.title(args), needs: tool.needs(args) }
}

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
function repair(value: unknown, schema: Schema, warnings: string[], field = ''): unknown {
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
