// The log of starts, warnings and errors. It holds our own wording alone: a value in a message may quote a key or a
// conversation, so values are left out instead of being searched for secrets.
import { appendFile, mkdir, rename, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import pLimit from 'p-limit'
import { codeOf, UserError } from '@shared/errors'
import type { TurnEvent } from '@shared/events'
import { t, type Phrase } from '@shared/i18n'
import { version } from '../../../package.json'

export const LOG_LIMIT_BYTES = 1_000_000
const LEFT_OUT = '…'

export const logFile = (home: string): string => join(home, 'logs', 'outrigger.log')

const queue = pLimit(1)

async function append(file: string, line: string): Promise<void> {
  const stats = await stat(file).catch(() => undefined)
  // Another process may have done either just now. A home that does not exist is not made for the log's sake.
  if (!stats) await mkdir(dirname(file), { mode: 0o700 }).catch(() => {})
  else if (stats.size + Buffer.byteLength(line) > LOG_LIMIT_BYTES) await rename(file, `${file}.1`).catch(() => {})
  await appendFile(file, line, { mode: 0o600 })
}

/** Nobody waits for the disk, and a log that cannot be written stops nothing: `doctor` reports it. */
function write(home: string, level: 'start' | 'warning' | 'error', text: string): void {
  const line = `${new Date().toISOString()} ${process.pid} ${level} ${text}\n`
  queue(() => append(logFile(home), line)).catch(() => {})
}

export const flushLog = (): Promise<void> => queue(() => {})

function wordingOf(text: Phrase): string {
  if (typeof text === 'string') return LEFT_OUT
  const values = Object.entries(text.values ?? {}).map(
    ([name, value]) => [name, typeof value === 'number' ? value : LEFT_OUT] as const,
  )
  return `${text.key}: ${t(text.key, Object.fromEntries(values))}`
}

/** An error's kind and where it was thrown, without its message. */
function traceOf(error: unknown): string {
  if (!(error instanceof Error)) return LEFT_OUT
  const frames = (error.stack ?? '')
    .replace(error.message, '')
    .split('\n')
    .filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line))
  return [`${error.name} ${codeOf(error) ?? ''}`.trim(), ...frames].join('\n')
}

export function logStart(home: string): void {
  const { platform, arch, versions } = process
  const runtime = versions.electron ? `Electron ${versions.electron}` : `Node ${versions.node}`
  write(home, 'start', `Outrigger ${version}, ${runtime}, ${platform} ${arch}`)
}

export const logWarning = (home: string, text: Phrase): void => write(home, 'warning', wordingOf(text))

export const logError = (home: string, error: unknown): void =>
  write(home, 'error', error instanceof UserError ? wordingOf(error.phrase) : traceOf(error))

export function logEvent(home: string, event: TurnEvent): void {
  if (event.type === 'subagent') logEvent(home, event.event)
  else if (event.type === 'retry') logWarning(home, event.cause)
  else if (event.type === 'entry' && event.entry.type === 'notice' && event.entry.level !== 'info')
    write(home, event.entry.level, wordingOf(event.entry.text))
}
