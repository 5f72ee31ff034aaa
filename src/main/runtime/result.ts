import type { ResultStatus, ToolResult } from '@shared/conversation'
import { codeOf, messageOf } from '@shared/errors'
import { fitting, startOf } from '../api/limits'
import { reasonOf, RESULT_LIMIT, ToolError, type ToolOutput } from '../api/tool'
import type { PreparedCall } from './prepare'

const PREFIXES = { ok: '', error: 'Error: ', denied: 'Denied: ' }
const MAX_WARNING_BYTES = 1000
const CUT_NOTE = '[The result was cut here. Ask for a smaller part to get the rest.]'

/** The one limit on what a result sends to the model. It keeps `closing`, and never splits a character. */
export function truncate(text: string, closing: string[] = []): string {
  const lines = text.split('\n')
  if (fitting([...lines, ...closing], RESULT_LIMIT).length === lines.length + closing.length)
    return [text, ...closing].join('\n')
  const ending = [CUT_NOTE, ...closing]
  const bytes = RESULT_LIMIT.bytes - Buffer.byteLength(ending.join('\n')) - 1
  return [startOf(lines.slice(0, RESULT_LIMIT.lines - ending.length).join('\n'), bytes), ...ending].join('\n')
}

export function resultOf(
  { call, title, warnings }: PreparedCall,
  status: ResultStatus,
  output: Omit<ToolOutput, 'changes'>,
): ToolResult {
  const { images, isScreenshot, summary, view, seen, fullOutput, loadedGroup } = output
  const closing = warnings.length > 0 ? [`Warning: ${startOf(warnings.join('; '), MAX_WARNING_BYTES)}.`] : []
  const text = truncate(PREFIXES[status] + output.text, closing).toWellFormed()
  const forModel = { text, images, isScreenshot, seen, fullOutput, loadedGroup }
  return { callId: call.id, name: call.name, status, ...forModel, title, summary, view }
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
