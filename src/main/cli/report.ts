// What the subcommands print. A turn's events have two views: one for people, and the public `--json` lines.
import type { CheckRun, Verdict } from '@shared/checks'
import type { ToolResult } from '@shared/conversation'
import type { TurnEnd, TurnEvent } from '@shared/events'
import { say, t, type Phrase } from '@shared/i18n'
import type { LiveEvent } from '@shared/live'
import { tokensIn } from '@shared/usage'
import type { Change } from '../api/files'
import { parseExact } from '../base/exact-json'
import type { KeptCommand } from '../terminal/keep-running'
import { showPath } from '../workspace/paths'
import { printable, printableLine } from './console'

export type Reporter = (event: LiveEvent, conversationId: string) => void

export const tell = (line: string): void => void process.stderr.write(`${printable(line)}\n`)

export const printJson = (line: object): void => void process.stdout.write(`${JSON.stringify(line)}\n`)

export const printLines = (lines: string[]): void => console.log(lines.map(printableLine).join('\n'))
export const indent = (line: string): string => `  ${line}`
export const dateOf = (time: number): string => new Date(time).toLocaleString('sv').slice(0, -3)

export function changeLine(root: string, { path, before, after }: Pick<Change, 'path' | 'before' | 'after'>): string {
  const action = before.kind === 'absent' ? 'add' : after.kind === 'absent' ? 'remove' : 'change'
  return indent(t(`draft.cli.${action}`, { path: showPath(root, path) }))
}

const oneLine = (text: Phrase): string => say(text).replace(/\s*\n\s*/g, ' ↵ ')

export function printJsonEnd({ reason, answer, changedFiles, refusals, usage, checks, changedTests }: TurnEnd): void {
  const refused = refusals.map(({ name, title, reason = '' }) => ({ name, call: say(title), reason: say(reason) }))
  printJson({
    type: 'turn_end',
    reason,
    answer,
    changedFiles,
    refusals: refused,
    usage,
    checks,
    changedTests: changedTests?.length ? changedTests : undefined,
  })
}

function tellRefusals({ refusals }: TurnEnd): void {
  if (refusals.length > 0) tell(t('cli.refusals', { count: refusals.length }))
  for (const { title, reason = '' } of refusals) tell(`  ${oneLine(title)}: ${say(reason)}`)
}

export function tellKept(kept: KeptCommand[]): void {
  for (const { command, groups, outputPath } of kept) {
    tell(t('cli.keep.left', { command: oneLine(command) }))
    if (outputPath) tell(`  ${t('cli.keep.output', { path: outputPath })}`)
    tell(`  ${t('cli.keep.end', { command: `kill -TERM ${groups.map((group) => -group).join(' ')}` })}`)
  }
}

function tellChecks({ results, changedTests, subject }: CheckRun): void {
  if (subject === 'before') tell(t('checks.before'))
  for (const { command, passed, ending, output } of results) {
    tell(
      passed
        ? `✓ ${t('checks.line.passed', { command })}`
        : `✗ ${t('checks.line.failed', { command })} · ${say(ending)}`,
    )
    if (!passed && output) tell(output.split('\n').map(indent).join('\n'))
  }
  if (changedTests.length > 0 && results.every(({ passed }) => passed))
    tell(t('checks.changedTests', { paths: changedTests.join(', ') }))
}

export const describeVerdict = ({ checks, changedTests }: Verdict): string[] => [
  ...checks.map(({ command, status }) => t(`checks.line.${status}`, { command })),
  ...(changedTests.length > 0 ? [t('checks.changedTests', { paths: changedTests.join(', ') })] : []),
]

export function jsonReporter(): Reporter {
  const announced = new Set<string>()
  return (event, conversation) => {
    if (event.type === 'turn_start') printJson({ type: 'turn_start', conversation, draft: event.draft })
    if (event.type === 'text') printJson({ type: 'text', delta: event.delta })
    if (event.type === 'retry') printJson({ type: 'retry', cause: say(event.cause) })
    if (event.type === 'call_start') {
      const { id, name, input } = event.call
      announced.add(id)
      printJson({ type: 'tool_call', id, name, arguments: parseExact(input.trim() || '{}') ?? input })
    }
    if (event.type === 'turn_end') {
      tellRefusals(event)
      printJsonEnd(event)
    }
    if (event.type !== 'entry') return
    const { entry } = event
    if (entry.type === 'result' && announced.delete(entry.callId)) {
      printJson({ type: 'tool_result', id: entry.callId, status: entry.status, text: entry.text })
    }
    if (entry.type === 'checks') tellChecks(entry)
    if (entry.type === 'notice') tell(say(entry.text))
    if (entry.type === 'notice' && entry.level === 'error') printJson({ type: 'error', message: say(entry.text) })
  }
}

/** A terminal gets one line that is redrawn. A log gets only the start of each wait. */
export function statusLine(): (text?: Phrase) => void {
  let isWaiting = false
  return (text) => {
    if (process.stderr.isTTY)
      process.stderr.write(`\r\x1b[K${printable(oneLine(text ?? '')).slice(0, process.stderr.columns - 1)}\r`)
    else if (text && !isWaiting) tell(say(text))
    isWaiting = text !== undefined
  }
}

const MARKS = { ok: '✓', error: '✗', denied: '⊘' }

const resultLine = ({ status, title, summary = '' }: ToolResult): string =>
  `${MARKS[status]} ${[title, summary].map(oneLine).filter(Boolean).join(' · ')}`

function tellSubagent({ name, event }: TurnEvent & { type: 'subagent' }): void {
  if (event.type === 'subagent') tellSubagent(event)
  if (event.type === 'entry' && event.entry.type === 'result') tell(`  ${resultLine(event.entry)} (${name})`)
}

/**
 * Nobody knows that a reply is the answer until it ends without a call. So on a terminal all text streams, and
 * into a pipe or a file goes the answer alone, with the rest on stderr.
 */
export function textReporter(): Reporter {
  const streams = process.stdout.isTTY
  const showStatus = statusLine()
  let lineIsOpen = false
  return (event) => {
    if (event.type === 'text' && streams && event.delta !== '') {
      process.stdout.write(printable(event.delta))
      lineIsOpen = !event.delta.endsWith('\n')
    }
    if (event.type === 'retry' && lineIsOpen) {
      process.stdout.write('\n')
      lineIsOpen = false
    }
    if (event.type === 'status') showStatus(event.text)
    if (event.type === 'subagent') tellSubagent(event)
    if (event.type === 'turn_end') {
      if (!streams && event.reason === 'done' && event.answer.trim())
        process.stdout.write(`${event.answer.trimEnd()}\n`)
      tellRefusals(event)
    }
    if (event.type !== 'entry') return
    if (lineIsOpen) process.stdout.write('\n')
    lineIsOpen = false

    const { entry } = event
    if (entry.type === 'reply' && !streams && (entry.partial || entry.parts.some(({ type }) => type === 'call'))) {
      for (const part of entry.parts) if (part.type === 'text' && part.text.trim()) tell(part.text.trim())
    }
    if (entry.type === 'result') {
      tell(resultLine(entry))
    }
    if (entry.type === 'reminder') tell(oneLine(entry.title))
    if (entry.type === 'checks') tellChecks(entry)
    if (entry.type === 'compaction')
      tell(t('cli.compacted', { before: entry.tokensBefore, after: tokensIn(entry.context) }))
    if (entry.type === 'notice') tell(say(entry.text))
  }
}
