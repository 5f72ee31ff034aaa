// Runs the checks. The user chose or trusted them, so nothing asks; the sandbox and a draft's fence hold as for any command.
import { open } from 'node:fs/promises'
import { stripVTControlCharacters } from 'node:util'
import type { CheckResult, CheckRun } from '@shared/checks'
import { messageOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import type { CommandReport, Commands } from '../api/commands'
import { Refused } from '../api/tool'
import { excerptOf } from '../changes/checks/excerpt'
import { commandInDraft } from '../workspace/draft-paths'
import { checkedFolderOf, commandsOf, pathJudgeOf } from './agent'
import type { Turn } from './lifetimes'
import { hasEnded } from './recorder'
import { confine } from './sandbox'

/**
 * For how many more seconds a check may be silent before it counts as waiting for input. A program that only listens
 * may be at work, and where the system does not say, a slow test looks just the same.
 */
const SILENCE_SECONDS = { reading: 0, listening: 5, unknown: 30, none: 30 }
/** Programs such as ssh, Docker and Gradle listen all the while, so one whose output invites no key gets this long. */
const UNINVITING_SILENCE_SECONDS = 120
const PROMPT = /[?:>\])]\s*$/
const INVITATION = /\?|[:>]\s*$|^$|\b(watch\w*|waiting|press|quit|enter|y\/n)\b/i
const INVITATION_LINES = 8
/** Of a long output, this much from the start is searched for failures. */
const SEARCHED_BYTES = 16 * 1024 * 1024

/** A report has only the start and the end of a long output, and a failure may lie between them. */
async function outputOf(reports: CommandReport[]): Promise<string> {
  const reported = reports.flatMap(({ output }) => output || []).join('\n')
  const path = reports.findLast(({ fullOutput }) => fullOutput?.path)?.fullOutput?.path
  const file = path === undefined ? undefined : await open(path).catch(() => undefined)
  if (!file) return reported
  try {
    const { size } = await file.stat()
    const { buffer } = await file.read(Buffer.alloc(Math.min(size, SEARCHED_BYTES)))
    const lines = stripVTControlCharacters(buffer.toString()).split(/\r*\n/)
    const start = lines.map((line) => line.slice(line.lastIndexOf('\r') + 1)).join('\n')
    return size > SEARCHED_BYTES ? `${start}\n${reported}` : start.trimEnd()
  } finally {
    await file.close()
  }
}

function endingOf({ state }: CommandReport): Phrase {
  if (state.reason === 'timeout') return phrase('checks.timeout', { seconds: state.seconds })
  const { reason, ...values } = state
  return phrase(`command.state.${reason}`, values)
}

/** Undefined unless the check seems to wait for input. `printed` is the latest output that it gave. */
export function allowedSilence({ state, input = 'none' }: CommandReport, printed: string): number | undefined {
  if (state.reason !== 'waiting' || (input === 'unknown' && !PROMPT.test(printed))) return undefined
  const lastLines = printed.trim().split('\n').slice(-INVITATION_LINES).join('\n')
  return input === 'listening' && !INVITATION.test(lastLines) ? UNINVITING_SILENCE_SECONDS : SILENCE_SECONDS[input]
}

async function runCheck(
  commands: Commands,
  command: string,
  seconds: number,
  signal: AbortSignal,
): Promise<CheckResult> {
  const startedAt = Date.now()
  let report: CommandReport
  try {
    report = await commands.run({ command, timeout: seconds })
  } catch (error) {
    signal.throwIfAborted()
    const output = error instanceof Refused ? '' : messageOf(error)
    return {
      command,
      passed: false,
      ending: error instanceof Refused ? error.reason : phrase('checks.notStarted'),
      output,
      durationMs: 0,
    }
  }
  const reports = [report]
  let isWaiting = false
  while (!hasEnded(report) && !isWaiting && !signal.aborted) {
    const silence = allowedSilence(report, reports.findLast(({ output }) => output !== '')?.output ?? '')
    report = await commands.read(report.id, silence ?? seconds)
    reports.push(report)
    isWaiting = silence !== undefined && report.state.reason === 'waiting' && report.output === ''
  }
  // This also ends what a finished check has left running, which could go on changing files.
  await commands.kill(report.id)
  signal.throwIfAborted()
  const { state, note } = report
  return {
    command,
    passed: state.reason === 'exit' && state.exitCode === 0,
    ending: isWaiting ? phrase('checks.waited') : endingOf(report),
    output: [excerptOf(await outputOf(reports)), note].filter(Boolean).join('\n'),
    durationMs: Date.now() - startedAt,
  }
}

/** Trust lifts no `deny`, so a check that the project brings must not run what the user has denied. */
async function denialOf({ workspace, signal }: Turn, settings: Settings, command: string): Promise<Phrase | undefined> {
  const { lines = [], deny = [] } = settings.projectChecks ?? {}
  if (deny.length === 0 || !lines.includes(command)) return undefined
  const { judgeCommand } = await import('./command-judge')
  const decisions = await judgeCommand({
    command,
    cwd: workspace.root,
    settings: { ...settings, commands: { ...settings.commands, deny } },
    paths: pathJudgeOf(workspace),
    signal,
  })
  return decisions.find(({ verdict }) => verdict === 'deny')?.reason
}

export interface CheckOptions {
  /** Whether what the checks change is journalled for undo. In a scratch copy it is not. */
  records: boolean
  /** The mode changes no files, so the sandbox, if that is on, lets the checks change none either. */
  isReadOnly?: boolean
  onStatus(text?: Phrase): void
}

export interface CheckOutcome extends Pick<CheckRun, 'results' | 'digest'> {
  /** The sources that changed in the first run alone, as a formatter's do. */
  settled: string[]
  /** The sources that changed in both runs, as a report does. */
  rewritten: string[]
}

/** A report may have a new time or id in its name on each run. */
const withoutNumbers = (name: string): string => name.replace(/[\da-f-]{8,}|\d[\d_:.T-]+\d/gi, '0')

/** Runs every check, and all once more if the sources have changed meanwhile. Rejects only when the turn is stopped. */
export async function runChecks(
  turn: Turn,
  checks: string[],
  { records, isReadOnly = false, onStatus }: CheckOptions,
): Promise<CheckOutcome> {
  const { workspace, signal, recorder } = turn
  signal.throwIfAborted()
  await workspace.draft?.ready
  const { settings, rules } = workspace.grants()
  const plain = commandsOf(turn)
  const commands = confine(records ? recorder.record(plain, settings, { isCheck: true }) : plain, {
    settings,
    rules,
    paths: pathJudgeOf(workspace),
    signal,
    login: () => workspace.services.terminal.loginVariables(),
    isReadOnly: () => isReadOnly,
    isCheck: true,
    offer: () => Promise.resolve('nobody'),
  })
  const fingerprint = (since?: string) =>
    workspace.services.checkpoints.fingerprint(checkedFolderOf(workspace), settings, [], since)

  async function runAll(): Promise<CheckResult[]> {
    const results: CheckResult[] = []
    for (const command of checks) {
      const denial = await denialOf(turn, settings, command)
      if (denial) {
        results.push({ command, passed: false, ending: denial, output: '', durationMs: 0 })
        continue
      }
      onStatus(phrase('checks.running', { command }))
      // A check that names the project by its path would test the folder, and pass that off as the draft's verdict.
      const line = workspace.draft ? commandInDraft(workspace.draft, command) : command
      results.push({ ...(await runCheck(commands, line, settings.checkSeconds, signal)), command })
    }
    await recorder.settle()
    return results
  }

  try {
    const start = await fingerprint()
    const first = await runAll()
    const between = await fingerprint(start?.digest)
    if (between?.digest === start?.digest) return { results: first, digest: start?.digest, settled: [], rewritten: [] }
    const results = await runAll()
    const end = await fingerprint(between?.digest)
    // A file that changes in both runs is a check's own product. One that changes only now was saved by somebody else.
    const inFirst = between?.changed ?? []
    const inSecond = end?.changed ?? []
    const firstNames = new Set(inFirst.map(withoutNumbers))
    const isOwn = end?.changed !== undefined && inSecond.every((name) => firstNames.has(withoutNumbers(name)))
    return {
      results,
      digest: isOwn ? end.digest : between?.digest,
      settled: inFirst.filter((name) => !inSecond.includes(name)),
      rewritten: isOwn ? inSecond : [],
    }
  } finally {
    onStatus()
  }
}
