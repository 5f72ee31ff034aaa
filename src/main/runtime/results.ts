// Makes the result of a call from its output or its failure: bounded text for the model, and a row for people.
import type { ResultStatus, ToolResult } from '@shared/conversation'
import { codeOf, messageOf } from '@shared/errors'
import { startOf, truncate } from '../api/limits'
import { reasonOf, ToolError, type ToolOutput } from '../api/tool'
import type { PreparedCall } from './prepare'

const PREFIXES = { ok: '', error: 'Error: ', denied: 'Denied: ' }
const MAX_WARNING_BYTES = 1000

export function resultOf(
  { call, title, warnings, needs }: PreparedCall,
  status: ResultStatus,
  output: Omit<ToolOutput, 'changes'>,
): ToolResult {
  const { images, isScreenshot, summary, view, seen, fullOutput, loadedGroup, skill } = output
  const lines = (PREFIXES[status] + output.text).split('\n')
  // A warning comes first, where it is seen. Only the line that tells of a failure stays ahead of it.
  if (warnings.length > 0)
    lines.splice(status === 'ok' ? 0 : 1, 0, `Warning: ${startOf(warnings.join('; '), MAX_WARNING_BYTES)}.`)
  const text = truncate(lines.join('\n')).toWellFormed()
  const forModel = { text, images, isScreenshot, seen, fullOutput, loadedGroup, skill }
  const isLookup = (needs.length > 0 && needs.every(({ kind }) => kind === 'read')) || undefined
  return { callId: call.id, name: call.name, status, ...forModel, title, summary, view, isLookup }
}

const SYSTEM_ADVICE: Record<string, string> = {
  EACCES: 'The system does not permit it. Tell the user.',
  EPERM: 'The system does not permit it. Tell the user.',
  ENAMETOOLONG: 'Use a shorter path.',
  ENOSPC: 'The disk is full. Tell the user.',
}

export function failureOf(prepared: PreparedCall, error: unknown): ToolResult {
  const advice = SYSTEM_ADVICE[codeOf(error) ?? ''] ?? 'Try another way, or tell the user.'
  const text = error instanceof ToolError ? error.message : `${messageOf(error)}. ${advice}`
  return resultOf(prepared, 'error', {
    text,
    summary: startOf(reasonOf(error).split('\n', 1)[0] ?? '', 200),
    view: { kind: 'text', text: truncate(text) },
    seen: error instanceof ToolError ? error.seen : undefined,
  })
}
