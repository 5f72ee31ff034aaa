// Turns a call as the model sent it into a tool and valid arguments. It repairs common mistakes by the tool's JSON Schema.
import { closest } from 'fastest-levenshtein'
import { z } from 'zod'
import type { ToolCall } from '@shared/conversation'
import { parseJson } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import { acceptedSchemaOf, jsonSchemaOf } from '../api/json-schema'
import { ToolError, type Need, type Tool } from '../api/tool'
import { isExactNumber, parseExact } from '../base/exact-json'
import { resolveRef } from '../mcp/schema'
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
  title: phrase('tool.unusable'),
  warnings,
  needs: [],
  problem,
})

/** Some models put their provider's namespace before a name. */
const nameKey = (name: string): string =>
  name
    .replace(/^(functions|default_api)[.:]/, '')
    .replace(/[_-]/g, '')
    .toLowerCase()

/** A tool's own name comes before another spelling of it, and that before an alias. */
export function findTool(tools: Tool[], name: string): { tool: Tool; implied?: Json } | undefined {
  const isMeant = (other: string): boolean => nameKey(other) === nameKey(name)
  const alike = tools.filter((tool) => isMeant(tool.name))
  const named = alike.length === 1 ? alike[0] : alike.find((tool) => tool.name === name)
  if (named) return { tool: named }
  for (const tool of tools)
    for (const [alias, implied] of Object.entries(tool.aliases ?? {})) if (isMeant(alias)) return { tool, implied }
}

/** Other agents have the model explain a call in these fields, which change nothing. */
const REMARKS = ['description', 'explanation', 'justification', 'instruction', 'task_progress']

export function prepareCall(tools: Tool[], call: ToolCall): PreparedCall {
  const warnings: string[] = []
  const found = findTool(tools, call.name)
  const failed = (problem: string): PreparedCall => ({
    ...unrunnable(call, problem, warnings),
    ...(found && { title: found.tool.label }),
  })
  if (!found) {
    const nearest = closest(
      call.name.slice(0, 64),
      tools.map(({ name }) => name),
    )
    return failed(
      `There is no tool named ${JSON.stringify(call.name)}. The nearest is ${nearest}; use only the tools offered.`,
    )
  }

  if (call.rounded)
    return failed(
      `The number ${call.rounded} may have been rounded on its way here, so the call was not run. Call again with all its digits in a string, which is converted where the tool takes a number.`,
    )

  const { tool, implied } = found
  const parse = tool.foreignSchema ? parseExact : parseJson
  const sent = parse(call.input.trim() || '{}')
  const input = typeof sent === 'string' ? parse(sent) : sent
  if (!isObject(input) || isExactNumber(input))
    return failed(`The arguments are not a JSON object. Call ${tool.name} again with valid JSON.`)
  if (input !== sent) warnings.push('arguments was converted from string to object')

  const given = Object.entries(input).filter(([name, value]) => !implied || (value !== null && !REMARKS.includes(name)))
  let repaired: unknown
  try {
    const named = { ...implied, ...Object.fromEntries(given) }
    const adapting = { name: call.name, isAlias: implied !== undefined, warn: (text: string) => warnings.push(text) }
    const adapted = tool.adapt?.(named, adapting) ?? named
    repaired = repair(adapted, tool.foreignSchema ?? acceptedSchemaOf(tool), {
      warnings,
      parse,
      foreign: tool.foreignSchema,
    })
  } catch (error) {
    if (error instanceof ToolError) return failed(error.message)
    throw error
  }
  const parsed = tool.schema.safeParse(repaired, { reportInput: true })
  if (!parsed.success) return failed(describeIssues(tool, parsed.error))
  const args = parsed.data
  return { call, tool, args, warnings, title: tool.title(args), needs: tool.needs(args) }
}

type Schema = z.core.JSONSchema.JSONSchema

/** Other agents' argument names. They apply only where the tool has the name on the right and not the one on the left. */
const SYNONYMS = new Map([
  ['file_path', 'path'],
  ['absolute_path', 'path'],
  ['target_file', 'path'],
  ['filepath', 'path'],
  ['filename', 'path'],
  ['file', 'path'],
  ['dir_path', 'path'],
  ['directory', 'path'],
  ['target_directory', 'path'],
  ['old_str', 'old_text'],
  ['new_str', 'new_text'],
  ['old_string', 'old_text'],
  ['new_string', 'new_text'],
  ['replace_all', 'all'],
  ['allow_multiple', 'all'],
  ['pattern', 'query'],
  ['glob', 'pattern'],
  ['glob_pattern', 'pattern'],
  ['no_ignore', 'include_ignored'],
  ['source', 'from'],
  ['destination', 'to'],
])

const snakeCase = (name: string): string => name.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

/** Gives fields the schema's names, where they go by another spelling. Of two for one field, the second stays unknown. */
function withOwnNames(input: Json, { properties = {} }: Schema): Json {
  const fields = new Map(Object.entries(input))
  for (const [name, value] of Object.entries(input)) {
    const spellings = [name, snakeCase(name), SYNONYMS.get(snakeCase(name)) ?? name]
    const own =
      spellings.find((spelling) => Object.hasOwn(properties, spelling)) ??
      Object.keys(properties).find((other) => snakeCase(other) === snakeCase(name)) ??
      name
    if (own === name || (fields.get(own) ?? null) !== null) continue
    fields.set(own, value)
    fields.delete(name)
  }
  return Object.fromEntries(fields)
}

function typeOf(value: unknown): string {
  if (isExactNumber(value)) return 'number'
  return Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value
}

/** Undefined if `value` does not plainly stand for one of `type`. */
function convert(value: unknown, type: string, parse: Repairing['parse']): unknown {
  if (type === 'string' && isExactNumber(value)) return value.rawJSON
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined
  const parsed = typeof value === 'string' ? parse(type === 'boolean' ? value.toLowerCase() : value) : value
  if (typeOf(parsed) === type) return parsed
  if (type === 'boolean' && (parsed === 0 || parsed === 1)) return parsed === 1
  return type === 'array' ? [typeOf(parsed) === 'object' ? parsed : value] : undefined
}

interface Repairing {
  warnings: string[]
  parse: (text: string) => unknown
  /** The whole schema, if it is another program's. */
  foreign?: Json
}

const MAX_SCHEMA_DEPTH = 8

/** The forms that a value of another program's schema may take, each with one type at most. */
function formsOf(schema: unknown, root: Json, depth = 0): Schema[] {
  if (!isObject(schema) || depth > MAX_SCHEMA_DEPTH) return [{}]
  if (schema.type !== undefined || schema.properties) {
    const types = [schema.type ?? 'object', schema.nullable === true ? 'null' : []].flat()
    return types.map((type) => ({ ...schema, type }) as Schema)
  }
  const only = Array.isArray(schema.allOf) && schema.allOf.length === 1 ? schema.allOf : undefined
  const parts: unknown = schema.$ref ? [resolveRef(root, schema.$ref)] : (schema.anyOf ?? schema.oneOf ?? only)
  return Array.isArray(parts) ? parts.flatMap((part) => formsOf(part, root, depth + 1)) : [{}]
}

const takes = ({ type }: Schema, value: unknown): boolean =>
  type === undefined || (type === 'integer' ? 'number' : type) === typeOf(value)

/** The one form that `value` must be meant for. Where there is a choice, the result is a schema that takes anything. */
function formFor(value: unknown, schema: Schema, root: Json): Schema {
  const forms = formsOf(schema, root)
  const fitting = forms.filter((form) => takes(form, value))
  const [form = {}, ...others] = fitting.length > 0 ? fitting : forms.filter(({ type }) => type !== 'null')
  return others.length === 0 && value !== null ? form : {}
}

/** What cannot be mended is left for validation to name. */
function repair(value: unknown, given: Schema, repairing: Repairing, field = ''): unknown {
  const { warnings, parse, foreign } = repairing
  const schema = foreign ? formFor(value, given, foreign) : given
  const type = schema.type === 'integer' ? 'number' : schema.type
  const converted = typeof type === 'string' && typeOf(value) !== type ? convert(value, type, parse) : undefined
  if (converted !== undefined)
    warnings.push(`${field || 'arguments'} was converted from ${typeOf(value)} to ${typeOf(converted)}`)
  const result = converted ?? value

  const { items, properties, required } = schema
  if (Array.isArray(result) && isObject(items) && !(foreign && schema.prefixItems)) {
    return result.map((item, index) => repair(item, items, repairing, `${field}[${index}]`))
  }
  if (!isObject(result) || isExactNumber(result) || !properties) return result
  const isOpen = foreign && Boolean(schema.additionalProperties || schema.patternProperties)
  const fields = Object.entries(isOpen ? result : withOwnNames(result, schema)).flatMap(([name, inner]) => {
    const path = field ? `${field}.${name}` : name
    const innerSchema = Object.hasOwn(properties, name) ? properties[name] : undefined
    if (innerSchema === undefined && (isOpen || isObject(schema.additionalProperties))) return [[name, inner]]
    if (innerSchema === undefined && snakeCase(name) === 'dry_run' && inner && inner !== 'false')
      throw new ToolError(`There is no ${path}, so the call was not run`, { advice: 'Leave it out to run the call.' })
    // A server may take fields that it does not list, and a null may clear a value there.
    if (foreign && innerSchema === undefined && schema.additionalProperties !== false) return [[name, inner]]
    if (foreign && innerSchema && inner === null && formsOf(innerSchema, foreign).some((form) => takes(form, null)))
      return [[name, null]]
    if (innerSchema === undefined && inner !== null) warnings.push(`the unknown field ${path} was ignored`)
    // Some providers make models send null for what they mean to leave out.
    if (innerSchema === undefined || (inner === null && !required?.includes(name))) return []
    return [[name, isObject(innerSchema) && inner !== null ? repair(inner, innerSchema, repairing, path) : inner]]
  })
  return Object.fromEntries(fields)
}
