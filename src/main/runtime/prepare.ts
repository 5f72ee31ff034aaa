// From a call as the model sent it to a tool and valid arguments.
import { closest } from 'fastest-levenshtein'
import { z } from 'zod'
import type { ToolCall } from '@shared/conversation'
import type { Phrase } from '@shared/i18n'
import { jsonSchemaOf } from '../api/json-schema'
import type { Need, Tool } from '../api/tool'
import { isObject, type Json } from '../settings/file'
import { parseJson, repair } from './repair'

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
  const problems = issues.map(({ path, message }) => {
    const cause = /received undefined$/.test(message)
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
  const parsed = tool.schema.safeParse(tool.foreignSchema ? adapted : repair(adapted, jsonSchemaOf(tool), warnings))
  if (!parsed.success) return failed(describeIssues(tool, parsed.error))
  const args = parsed.data
  return { call, tool, args, warnings, title: tool.title(args), needs: tool.needs(args) }
}
