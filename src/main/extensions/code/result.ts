import { phrase } from '@shared/i18n'
import type { CodeReport, CodeRequest, ToolOutput } from '../../api'

function statusOf({ kernel: { name }, timeout }: CodeRequest, { started, interrupted, end }: CodeReport): string[] {
  const lines: string[] = []
  if (interrupted === 'user') lines.push('The user stopped the code. Do not rerun it unasked.')
  if (interrupted === 'timeout')
    lines.push(`Timed out after ${timeout} s and was interrupted. If it needs longer, raise timeout.`)
  if (end) {
    const how =
      end.reason === 'exit'
        ? `exited with code ${end.exitCode}`
        : end.reason === 'signal'
          ? `died of ${end.signal}`
          : 'had to be ended'
    lines.push(`The ${name} kernel ${how}. Its state is gone, and the next call restarts it.`)
  } else if (interrupted) lines.push('Its variables are kept.')
  if (started === 'first') lines.push(`[New ${name} kernel]`)
  else if (started) {
    const cause = started === 'ended' ? 'it had ended' : 'the sandbox settings changed'
    lines.push(`[The ${name} kernel restarted because ${cause}. Its earlier state is gone.]`)
  }
  return lines
}

function summaryOf({ timeout }: CodeRequest, { interrupted, end, failed }: CodeReport): ToolOutput['summary'] {
  if (end) return phrase('code.ended')
  if (interrupted) return interrupted === 'user' ? phrase('code.stopped') : phrase('code.timeout', { seconds: timeout })
  return failed ? phrase('code.failed') : undefined
}

export function resultOf(request: CodeRequest, report: CodeReport): ToolOutput {
  const { id, output, fullOutput, images, failed, note, durationMs } = report
  const lines = [
    ...statusOf(request, report),
    output || '(no output)',
    note,
    fullOutput?.problem,
    fullOutput?.path && `Full output: ${fullOutput.path}`,
  ]
  return {
    text: lines.filter(Boolean).join('\n'),
    failed,
    images: images.length > 0 ? images : undefined,
    fullOutput: fullOutput?.path,
    summary: summaryOf(request, report),
    view: { kind: 'terminal', id, command: request.code, output, durationMs },
  }
}
