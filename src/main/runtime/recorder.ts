// Has a turn's commands compared for undo, and holds back one that would destroy something for good.
import { readFileSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { resolve } from 'node:path'
import { attempt } from '@shared/errors'
import { inEnglish, phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { COVERAGE, KEEPING } from '@shared/undo'
import type { CommandReport, Commands } from '../api/commands'
import { formatSize } from '../api/limits'
import { Refused, type Need } from '../api/tool'
import type { Decision } from '../policy/decision'
import type { Operand, Targets } from '../policy/shell/targets'
import { homeIn, shellName, usesGitBash } from '../terminal/shell'
import { within } from '../base/waiting'
import { fromMsys } from '../base/windows-paths'
import type { Checkpoints, Watch } from '../changes/checkpoint'
import type { Loss } from '../changes/checkpoint/keep'
import { resolveIn, type WorkFolder } from '../workspace/draft-paths'
import { listPaths, showPath } from '../workspace/paths'
import { NO_WORKAROUND } from './approval'

/** During a command that runs longer, the user may have saved files. */
const QUICK_MS = 2000
/** A quick command's watch may take this much longer, for starting its shell or its sandbox. */
const START_MS = 3000
/** How long the end of a stopped turn waits for the commands that were stopped with it. */
const STOPPING_MS = 3000
const MAX_SCRIPT_BYTES = 64 * 1024
/** From this size on, the user is told that a removal has freed no space yet. */
const NOTABLE_BYTES = 100 * 1024 * 1024

/** The project's own folder, where commands in a draft can write to it. */
export interface UnfencedFolder {
  root: string
  /** Undo tells the folder's turns from a draft's, so what is found there is journalled under a turn of its own. */
  turn(): number
}

export interface RecorderOptions {
  checkpoints: Checkpoints
  folder: WorkFolder
  unfencedFolder: () => Promise<UnfencedFolder | undefined>
  turn: number
  signal: AbortSignal
  onStatus(text?: Phrase): void
  onWarning(text: Phrase): void
}

export type Recorder = ReturnType<typeof createRecorder>

/** What is run: a command line, or the code for a kernel. */
type Runnable = Need & { kind: 'command' | 'code' }

/** A command that has outlived its call. */
interface Running {
  isBackground: boolean
  hasEnded: boolean
  ended: Promise<void>
  /** Compares it, once. */
  finish(): Promise<void>
}

export const hasEnded = ({ state }: CommandReport): boolean =>
  !['running', 'background', 'waiting'].includes(state.reason)
const textOf = (runnable: Runnable): string => (runnable.kind === 'command' ? runnable.command : runnable.code)

const keyOf = (runnable: Runnable): string => `${runnable.kind === 'command' ? runnable.cwd : ''}\0${textOf(runnable)}`

function readScript(path: string): string | undefined {
  const stats = attempt(() => statSync(path))
  const text = stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES ? attempt(() => readFileSync(path, 'utf8')) : undefined
  return text?.includes('\0') ? undefined : text
}

async function targetsOf(folder: WorkFolder, runnable: Runnable, { shell }: Settings): Promise<Targets> {
  const { targetsOfCode, targetsOfLine } = await import('../policy/shell/targets')
  const defaults: Record<string, string> = { TMPDIR: tmpdir(), HOME: homeIn(shell) }
  const variable = (name: string): string | undefined => shell.env[name] ?? process.env[name] ?? defaults[name]
  if (runnable.kind === 'code') return targetsOfCode(runnable.code, folder.root, variable('HOME') ?? '')
  // The grammar is bash's. It reads other shells of that family well enough to find a plain removal.
  const isPosix = /sh$/.test(shellName(shell))
  const parse = isPosix ? await (await import('../terminal/syntax')).bashParser() : undefined
  const cwd = attempt(() => resolveIn(folder, runnable.cwd)) ?? folder.root
  const nativePath = usesGitBash(shell) ? (text: string) => fromMsys(text, tmpdir()) : undefined
  return targetsOfLine(runnable.command, cwd, { parse, variable, readScript, nativePath })
}

/** A forecast waits for the scanner, so a line that only overwrites small files gets none. */
function mayLoseFiles({ removesUnknown, removed, listed, moves, truncated, replaced }: Targets): boolean {
  function mayBeLarge({ folder, text }: Operand): boolean {
    const stats = attempt(() => statSync(resolve(folder, text)))
    return stats ? stats.isDirectory() || stats.size > COVERAGE.ignoredFileBytes : /[*?[{]/.test(text)
  }
  return (
    removesUnknown || removed.length + listed.length + moves.length > 0 || [...truncated, ...replaced].some(mayBeLarge)
  )
}

const lossReason = (root: string, { cause, paths, files, bytes }: Loss): Phrase =>
  phrase(`undo.loss.${cause}`, {
    paths: listPaths(root, paths),
    files: files.toLocaleString('en'),
    size: formatSize(bytes),
    limit: cause === 'tooMany' ? KEEPING.paths.toLocaleString('en') : formatSize(KEEPING.copyBytes),
  })

/** A change that both watches see is journalled by the first. */
const inOrder = (first: Watch, second: Watch): Watch => ({
  markEnd: () => Promise.resolve(false),
  finish: (ending) => first.finish(ending).then(() => second.finish(ending)),
  cancel() {
    first.cancel()
    second.cancel()
  },
})

export function createRecorder(options: RecorderOptions) {
  const { checkpoints, folder, unfencedFolder, turn, signal, onStatus, onWarning } = options
  const { root } = folder
  let hasWarned = false
  let stopShowing: (() => void) | undefined
  let isShowing = false
  /** What is known of the project's cover, once it has been looked at. */
  let coverage: { problem?: Phrase } | undefined
  /** By `keyOf`. With `mayLose` a person was asked about it, so it may destroy what cannot be kept. */
  const proposed = new Map<string, { targets: Targets; mayLose: boolean }>()
  /** By command id. */
  const running = new Map<string, Running>()
  /** The comparisons that go on while the model thinks. */
  let comparing: Promise<unknown> = Promise.resolve()
  /** Nothing that may change a file has been done since the last command. */
  let followsCommand = false

  function showProgress(): void {
    stopShowing ??= checkpoints.onProgress((where, done, total) => {
      if (where !== root) return
      isShowing = done < total
      onStatus(isShowing ? phrase('undo.snapshot', { done, total }) : undefined)
    })
  }

  /** Where a draft has no fence, the project's folder is compared too. */
  async function begin(request: Parameters<Checkpoints['watch']>[0]): ReturnType<Checkpoints['watch']> {
    const unfenced = await unfencedFolder()
    const place = unfenced && { root: unfenced.root, turn: unfenced.turn() }
    // The draft's own watch judges what would be lost, and follows the moves.
    const targets = { ...request.targets, moves: [] }
    const outer = place && (await checkpoints.watch({ ...request, ...place, targets, mayLose: true })).watch
    const begun = await checkpoints.watch(request).catch((error: unknown) => {
      outer?.cancel()
      throw error
    })
    if (!begun.watch) outer?.cancel()
    return outer && begun.watch ? { ...begun, watch: inOrder(outer, begun.watch) } : begun
  }

  async function watch(runnable: Runnable, settings: Settings, label = textOf(runnable)): Promise<Watch> {
    const { targets, mayLose } = proposed.get(keyOf(runnable)) ?? {
      targets: await targetsOf(folder, runnable, settings),
      mayLose: false,
    }
    const askedAt = Date.now()
    await within(comparing, Infinity, signal)
    signal.throwIfAborted()
    const watching = begin({ root, turn, command: label, settings, targets, mayLose, followsCommand, askedAt })
    followsCommand = false
    const begun = await within(watching, Infinity, signal)
    if (!begun) {
      void watching.then((late) => late.watch?.cancel())
      throw signal.reason
    }
    const { problem, loss, failure } = begun
    if (problem && !hasWarned) onWarning(problem)
    hasWarned ||= problem !== undefined
    if (begun.watch) return begun.watch
    const reason = loss
      ? lossReason(root, loss)
      : phrase('undo.loss.failed', { path: showPath(root, failure?.path ?? root), cause: failure?.cause ?? '' })
    throw new Refused(`Nothing was run. ${inEnglish(reason)} ${NO_WORKAROUND}`, reason)
  }

  /** Runs `start` under a watch, and gives the function that ends the watch. */
  async function watched<Report>(watching: Promise<Watch>, start: () => Promise<Report>, isCheck = false) {
    const started = await watching
    const startedAt = Date.now()
    const report = await start().catch((error: unknown) => {
      started.cancel()
      throw error
    })
    async function finish({ durationMs = Date.now() - startedAt, goesOn = false }): Promise<void> {
      const isLong = durationMs > QUICK_MS || Date.now() - startedAt > QUICK_MS + START_MS
      const { keptBytes, keptIn } = await started.finish({ doubt: isLong ? 'long' : undefined, goesOn, isCheck })
      if (keptBytes >= NOTABLE_BYTES)
        onWarning(phrase('undo.kept', { size: formatSize(keptBytes), folder: keptIn, days: KEEPING.days }))
    }
    /** For a command that has ended within its call. In a large project, its result does not wait for the scan. */
    async function finishSoon(durationMs?: number): Promise<void> {
      const overlaps = !isCheck && running.size === 0 && (await started.markEnd())
      const finished = finish({ durationMs })
      if (!overlaps) return finished
      comparing = Promise.all([comparing, finished])
      // Whatever waits for it next gets the failure.
      comparing.catch(() => {})
      followsCommand = true
    }
    return { report, finish, finishSoon }
  }

  function follow(
    id: string,
    ended: Promise<void>,
    isBackground: boolean,
    finish: (how: { goesOn: boolean }) => Promise<void>,
  ): void {
    let finished: Promise<void> | undefined
    const command: Running = {
      isBackground,
      hasEnded: false,
      ended,
      finish: () => (finished ??= finish({ goesOn: !command.hasEnded }).finally(() => running.delete(id))),
    }
    running.set(id, command)
    void ended.then(() => {
      command.hasEnded = true
      return command.finish()
    })
  }

  const finishWhere = (test: (command: Running) => boolean): Promise<unknown> =>
    Promise.all([...running.values()].filter(test).map((command) => command.finish()))

  return {
    /** For a call that is proposed and may change files: what to warn of, and what only a person can agree to. */
    async prepare(needs: Need[], settings: Settings): Promise<{ warning?: Phrase; decisions: Decision[] }> {
      showProgress()
      const decisions: Decision[] = []
      for (const need of needs) {
        if (need.kind !== 'command' && need.kind !== 'code') continue
        const targets = await targetsOf(folder, need, settings)
        const forecast =
          mayLoseFiles(targets) || !coverage ? await checkpoints.prepare({ root, settings, targets }) : undefined
        coverage ??= forecast
        proposed.set(keyOf(need), { targets, mayLose: forecast?.loss !== undefined })
        if (forecast?.loss)
          decisions.push({ verdict: 'ask', reason: lossReason(root, forecast.loss), personOnly: true })
      }
      return { warning: coverage?.problem, decisions }
    },
    record: (commands: Commands, settings: Settings, { isCheck = false } = {}): Commands => ({
      ...commands,
      async evaluate(request, confinement) {
        const runnable: Runnable = { kind: 'code', language: request.kernel.name, code: request.code }
        const { report, finishSoon } = await watched(watch(runnable, settings), () =>
          commands.evaluate(request, confinement),
        )
        await finishSoon(report.durationMs)
        return report
      },
      async run(request, confinement) {
        const runnable: Runnable = { kind: 'command', command: request.command, cwd: request.cwd || '.' }
        const { report, finish, finishSoon } = await watched(
          watch(runnable, settings),
          () => commands.run(request, confinement),
          isCheck,
        )
        // Nothing tells when a job that the line has left behind ends, so it is watched until the turn does.
        if (proposed.get(keyOf(runnable))?.targets.leavesJobs) follow(report.id, new Promise(() => {}), true, finish)
        else if (hasEnded(report)) await finishSoon(report.durationMs)
        else follow(report.id, commands.ended(report.id), report.state.reason === 'background', finish)
        return report
      },
    }),
    /** Typing into a command of an earlier turn makes what it does from then on this turn's. */
    async resume(commands: Commands, id: string, input: string, settings: Settings): Promise<void> {
      const command = commands.runningLine(id)
      if (command === undefined || running.has(id)) return
      const typed: Runnable = { kind: 'code', language: '', code: input }
      const { finish } = await watched(watch(typed, settings, command), () => Promise.resolve())
      follow(id, commands.ended(id), true, finish)
    },
    /** Waits until the commands that have ended after their calls are compared. */
    finishLate: (): Promise<unknown> => finishWhere((command) => command.hasEnded),
    /** Waits until every command that has ended is compared. Call it before writing files, or asking what has changed. */
    settle: async (): Promise<void> => {
      await Promise.all([comparing, finishWhere((command) => command.hasEnded)])
      followsCommand = false
    },
    /** For a turn that is a single call, whose other commands are watched until they end. */
    finishBackground: (): Promise<unknown> => Promise.all([comparing, finishWhere((command) => command.isBackground)]),
    /** Compares the commands that still run. What changes after the turn is not the turn's. */
    async close(): Promise<void> {
      const stopping = [...running.values()].filter(({ isBackground }) => signal.aborted && !isBackground)
      if (stopping.length > 0) await within(Promise.all(stopping.map(({ ended }) => ended)), STOPPING_MS)
      await Promise.all([comparing, finishWhere(() => true)])
      stopShowing?.()
      if (isShowing) onStatus()
    },
  }
}
