import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { ToolError } from '../../api/tool'
import { unpacked } from '../../base/file-names'

const TIME_LIMIT_S = 60
const MAX_ERRORS_LENGTH = 4000
const MAX_RECORD_LENGTH = 200_000_000

export interface Run {
  cwd: string
  args: string[]
  signal: AbortSignal
  input?: Buffer
  /** Collects what ripgrep could not read. */
  problems: string[]
  /** Hears of each file that a search of lines has left at a NUL. Only a run that is read to its end reports them all. */
  onBinaryFile?: (printed: string) => void
}

const failed = (how: string): ToolError =>
  new ToolError(`The search failed, so nothing is known about matches: ripgrep ${how}\nTry again, or narrow the path.`)

/** ripgrep tells of these files only in its debug log. Its version is pinned for that reason. */
const BINARY_FILE = /^rg: DEBUG\|.*?: ignoring (.*): found binary data at offset \d+\n$/s

/** Sorts what ripgrep logs. Returns a function that gives its errors once the stream has ended. */
function followLog(stderr: Readable, onBinaryFile: Run['onBinaryFile']): () => string {
  let errors = ''
  let open = ''
  function take(message: string): void {
    const [, path] = BINARY_FILE.exec(message) ?? []
    if (path !== undefined) onBinaryFile?.(path)
    else if (!message.startsWith('rg: DEBUG|')) errors = (errors + message).slice(0, MAX_ERRORS_LENGTH)
  }
  stderr.setEncoding('utf8').on('end', () => take(open))
  stderr.on('data', (text: string) => {
    const messages = (open + text).split(/(?<=\n)(?=rg: )/)
    open = messages.pop() ?? ''
    messages.forEach(take)
  })
  return () => errors
}

/** Yields batches of ripgrep's records, each ended by `separator`. Leaving the loop ends the process. */
export async function* ripgrep(
  { cwd, args, signal, input, problems, onBinaryFile }: Run,
  separator: string,
): AsyncIterable<string[]> {
  const { rgPath } = await import('@vscode/ripgrep')
  const child = spawn(unpacked(rgPath), ['--no-config', ...(onBinaryFile ? ['--debug'] : []), ...args], {
    cwd,
    signal,
    timeout: TIME_LIMIT_S * 1000,
    windowsHide: true,
  })
  const closed = once(child, 'close') as Promise<[number | null, NodeJS.Signals | null]>
  // Awaited below, unless the caller leaves early. The same goes for input that ripgrep had no need to read.
  closed.catch(() => undefined)
  child.stdin.on('error', () => undefined).end(input)
  const loggedErrors = followLog(child.stderr, onBinaryFile)
  try {
    let open = ''
    for await (const chunk of child.stdout.setEncoding('utf8') as AsyncIterable<string>) {
      const records = chunk.split(separator)
      records[0] = open + records[0]
      open = records.pop() ?? ''
      if (open.length > MAX_RECORD_LENGTH)
        throw new ToolError('One line has too many matches or is too long', {
          advice: 'Leave its file out with path or glob.',
        })
      yield records
    }
    const [code, signalName] = await closed
    const errors = loggedErrors()
    if (code === null && child.killed)
      throw new ToolError(`The search took over ${TIME_LIMIT_S} s`, {
        advice: 'Narrow its path, or simplify the query.',
      })
    // A file's name in the debug log can look like an error, but only a real one gives the code 2.
    if (code === 2 && /regex parse error|could not be compiled|compiled regex exceeds|PCRE2: error/.test(errors)) {
      throw new ToolError('The regex cannot be used', {
        advice: `Fix it, or search without "regex".\n${errors.replaceAll(/^(rg: |~+\n)/gm, '').trim()}`,
      })
    }
    if (code === 2 && errors.includes('error parsing glob'))
      throw new ToolError(errors.replace(/^rg: /, '').trim(), { advice: 'Fix the glob.' })
    // It exits with 0 or 1 when all went well, and with 2 after naming what it could not read.
    const isExplained = /^rg: (.*[\\/].*: |No files were searched)/m.test(errors)
    if (code === null || code > 2 || (code === 2 && !isExplained)) {
      const how = code === null ? `was ended by ${signalName}` : `exited with ${code}`
      throw failed(`${how}${errors && `: ${errors.trim()}`}`)
    }
    if (code === 2 && !errors.includes('No files were searched')) {
      problems.push(
        ...errors
          .split('\n')
          .filter(Boolean)
          .map((line) => line.replace(/^rg: /, '')),
      )
    }
  } finally {
    child.kill()
  }
}

export async function findsAny(run: Run): Promise<boolean> {
  for await (const batch of ripgrep(run, '\n')) if (batch.length > 0) return true
  return false
}

export async function listPaths(run: Run): Promise<string[]> {
  const batches: string[][] = []
  for await (const batch of ripgrep({ ...run, args: ['--null', ...run.args] }, '\0')) batches.push(batch)
  return batches.flat()
}

/** Text that is not UTF-8 comes as `bytes`. */
type Data = { text?: string; bytes?: string }

export interface LineEvent {
  type: 'match' | 'context'
  data: {
    path: Data
    lines: Data
    line_number: number
    absolute_offset: number
    submatches: { start: number; end: number; replacement?: Data }[]
  }
}

type RipgrepEvent = LineEvent | { type: 'begin' | 'end' | 'summary' }

export const textOf = ({ text, bytes = '' }: Data): string => text ?? Buffer.from(bytes, 'base64').toString()

export async function* lineEvents(run: Run): AsyncIterable<LineEvent> {
  for await (const batch of ripgrep({ ...run, args: ['--json', ...run.args] }, '\n')) {
    for (const event of batch.map((record) => JSON.parse(record) as RipgrepEvent)) {
      if (event.type === 'match' || event.type === 'context') yield event
    }
  }
}
