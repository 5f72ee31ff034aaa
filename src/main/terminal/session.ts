// One command on its PTY, from start to end.
import { constants } from 'node:os'
import { stripVTControlCharacters } from 'node:util'
import type { Phrase } from '@shared/i18n'
import type { CommandEnd, CommandSession, TerminalSize } from '@shared/terminal'
import type { CommandReport, CommandRequest } from '../api/commands'
import type { DraftPlaces } from '../workspace/draft-places'
import { excerptText, tailText, type FittedText } from './screen'
import { copyOutput, type ReleasedCommand } from './keep-running'
import { createOutputFeed, createOutput, type OutputFeed } from './output'
import type { ProcessRegistry } from './registry'
import { createPasswordFilter } from './passwords'
import { sendSignal } from './processes'
import { answerTerminalQuery, hidesInput, isQueryAnswer, isUsableSize, modeOf, openPty } from './pty'
import { looksWaiting, watchInputState } from './input-state'
import type { Launch, Shell } from './shell'
import { endTree, type Tree } from './tree'
import { within } from '../base/waiting'

const POLL_MS = 250
const PROMPT_WATCH_MS = 1000
/** A process that is stuck in the kernel, or another user's, must not hang the turn. */
const EXIT_WAIT_MS = 2000
/** While a terminal gathers input into lines, the system drops the bytes of a line beyond these. */
export const LONGEST_TYPED_LINE = process.platform === 'linux' ? 4095 : 1023
/** Enter and Ctrl-D hand the line over. Ctrl-C, Ctrl-U, Ctrl-Z and Ctrl-\ discard it. */
// eslint-disable-next-line no-control-regex -- these keys are control characters
const ENDS_TYPED_LINE = /[\r\n\x04\x03\x15\x1a\x1c]/

export interface TurnOptions {
  conversationId: string
  root: string
  /** Set where `root` is a draft's. Its commands run behind the fence. */
  draft?: DraftPlaces
  shell: Shell
  /** Variables that never reach a command, such as model keys. */
  hiddenVariables: string[]
  /** Its abort ends the commands that this turn started, except those in the background. */
  signal: AbortSignal
}

export interface SessionOptions extends Pick<
  CommandSession,
  'id' | 'conversationId' | 'command' | 'background' | 'sandboxed'
> {
  launch: Launch
  size: TerminalSize
  mark: string
  /** In seconds. */
  timeout?: number
  outputPath: string
  registry: ProcessRegistry
  /** The jobs that it leaves keep their terminal when it exits, so that they can go on printing. */
  keepsJobs?: boolean
  /** Takes out of the raw output what is not for people. */
  filter?(bytes: Buffer): Buffer
  onChange(): void
}

/** What to start. `launch` is called once the command's variables are known. */
export interface SessionRequest extends Pick<SessionOptions, 'filter' | 'keepsJobs'> {
  request: CommandRequest
  launch(env: Launch['env']): Launch
}

export interface Session {
  info(): CommandSession
  /** Resolves when the command is over, however that came about. */
  ended: Promise<void>
  attach: OutputFeed['attach']
  /** Types nothing, and gives false, if the terminal would cut a line of it. */
  write(text: string, by: 'model' | 'user'): boolean
  /** Nothing more of its output is saved to a file. */
  stopSaving(): void
  resize(size: TerminalSize): void
  sendToBackground(): void
  /** Ends its whole tree. Of a command that is over, it ends what that left running. */
  kill(end: CommandEnd): Promise<void>
  /** Waits up to `ms` for the command to end, ask something new, or be sent to the background. */
  wait(ms: number, signal: AbortSignal): Promise<void>
  /** With `brief`, a command that is still at work gives only the tail of its new output. */
  report(options?: { brief: boolean }): Promise<CommandReport>
  /** Gives, once, the end of a command that was last reported as running. Its output stays unread. */
  takeEnd(): CommandReport | undefined
  /** What the sandbox has kept from it so far, going by the `output` of a failure. */
  blocked(output: string): Promise<Phrase[]>
  /** Resolves once a kill that is under way has finished. */
  killed(): Promise<void>
  /** Lets whatever is left of it go on without this process. */
  release(): Promise<ReleasedCommand>
}

function endOf(exitCode: number, signal: number): CommandEnd {
  if (!signal) return { reason: 'exit', exitCode }
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0]
  return { reason: 'signal', signal: name ?? `signal ${signal}` }
}

export function startSession(options: SessionOptions): Session {
  const { id, conversationId, command, background, launch, mark, timeout, registry, size, sandboxed } = options
  const startedAt = Date.now()
  let info: CommandSession = { id, conversationId, command, background, sandboxed, cwd: launch.cwd, startedAt, ...size }
  const ended = Promise.withResolvers<void>()
  const waiters = new Set<() => void>()
  const output = createOutput(options.outputPath)
  const feed = createOutputFeed(output)
  /** The size for which most of the unread output was drawn. Redrawn lines make sense at no other. */
  let drawnFor = { ...size, bytes: 0 }
  let resizedAt = 0
  const passwords = createPasswordFilter(
    (bytes) => {
      output.append(bytes)
      feed.changed()
      const { cols, rows } = info
      if (output.size() - resizedAt > drawnFor.bytes) drawnFor = { cols, rows, bytes: output.size() - resizedAt }
    },
    () => hidesInput(pty),
  )
  let activeAt = performance.now()
  /** `activeAt` as it was when the model was last told of a prompt. */
  let toldOfPromptAt: number | undefined
  let killing: { end: CommandEnd; done: Promise<void> } | undefined
  let leader = 0
  /** The bytes typed since the last line ended. */
  let typedBytes = 0
  /** Set from the end of a command that outlived its call, until that end is reported. */
  let unreportedEnd: { tail?: FittedText } | undefined
  /** A brief report has left output out, so the last report names the file too. */
  let hasSkipped = false
  let isHandedOver = false

  const pty = openPty(launch, size, {
    data(bytes) {
      if (!leader) recordLeader()
      noteActivity()
      const answer = answerTerminalQuery(bytes, info)
      if (answer) pty.write(answer)
      passwords.output(options.filter?.(bytes) ?? bytes)
    },
    exit: (exitCode, signal) => finish(killing?.end ?? endOf(exitCode, signal)),
    jobRemains: options.keepsJobs ? handOver : undefined,
  })
  recordLeader()
  const inputState = watchInputState(leader, pty.device)
  const timer = timeout && setTimeout(() => void kill({ reason: 'timeout', seconds: timeout }), timeout * 1000)

  // The user must hear of a prompt even when the model is no longer looking. A server's shortcuts are no prompt.
  const promptWatch = setInterval(() => {
    if (info.outlivedCall && !info.background && !info.waiting && isWaiting()) update({ waiting: true })
  }, PROMPT_WATCH_MS)

  function recordLeader(): void {
    leader = pty.pid()
    if (leader) registry.record({ pid: leader, from: startedAt, until: Date.now() })
  }

  function update(change: Partial<CommandSession>): void {
    info = { ...info, ...change }
    options.onChange()
  }

  function noteActivity(): void {
    activeAt = performance.now()
    if (info.waiting) update({ waiting: false })
  }

  function finish(end: CommandEnd): void {
    if (info.end) return
    clearTimeout(timer)
    clearInterval(promptWatch)
    recordLeader()
    passwords.finish()
    output.finish()
    info = { ...info, end, endedAt: Date.now() }
    if (info.outlivedCall) prepareEndReport()
    ended.resolve()
    for (const wake of waiters) wake()
    // Listeners come last, so that one that throws cannot hang the turn.
    feed.flush()
    options.onChange()
  }

  /** The tail is drawn ahead of `takeEnd`, which cannot wait for the emulator. */
  function prepareEndReport(): void {
    const pending: typeof unreportedEnd = (unreportedEnd = {})
    void tailText(output.peekUnread(), drawnFor).then((tail) => (pending.tail = tail))
  }

  function handOver(): void {
    if (killing) return
    pty.handOver?.((fd) => {
      passwords.finish()
      output.save()
      copyOutput(fd, options.outputPath)
      isHandedOver = true
    })
  }

  function tree(): Tree {
    const pid = pty.pid()
    return { mark, leaders: pid ? [{ pid, from: startedAt, until: info.endedAt ?? Infinity }] : [] }
  }

  async function release(): Promise<ReleasedCommand> {
    await killing?.done
    if (!info.end) {
      clearTimeout(timer)
      clearInterval(promptWatch)
      handOver()
      if (timeout) (await import('./deadline')).endAt(startedAt + timeout * 1000, leader, tree())
    }
    return { command, tree: tree(), outputPath: isHandedOver ? options.outputPath : undefined }
  }

  async function endAll(end: CommandEnd): Promise<void> {
    const hadStarted = pty.pid() !== 0
    await endTree({ ...tree(), usesTerminal: pty.isUsedBy })
    // Windows starts the process a moment after its terminal, and finds its children by their parent alone.
    if (!hadStarted) await endTree(tree())
    if (info.end) return
    const pid = pty.pid()
    // The process table may have been unreadable, so the first process is also killed directly.
    await within(ended.promise, POLL_MS)
    if (!info.end && pid) sendSignal(pid, 'SIGKILL')
    await within(ended.promise, EXIT_WAIT_MS)
    finish(end)
  }

  function kill(end: CommandEnd): Promise<void> {
    killing ??= { end, done: endAll(end) }
    return killing.done
  }

  function isWaiting(): boolean {
    const quietMs = performance.now() - activeAt
    if (killing || quietMs < POLL_MS) return false
    return looksWaiting(inputState(), quietMs, stripVTControlCharacters(output.openLine().toString()).trim() !== '')
  }

  async function wait(ms: number, signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + ms
    const wasBackground = info.background
    const isOver = () => info.end || signal.aborted || info.background !== wasBackground
    while (!isOver() && performance.now() < deadline) {
      // A prompt that the model knows of and chooses to wait through is no reason to return.
      if (toldOfPromptAt !== activeAt && isWaiting()) {
        toldOfPromptAt = activeAt
        return
      }
      const { promise, resolve: wake } = Promise.withResolvers<void>()
      waiters.add(wake)
      await within(promise, Math.max(0, Math.min(POLL_MS, deadline - performance.now())), signal)
      waiters.delete(wake)
    }
  }

  async function report({ brief } = { brief: false }): Promise<CommandReport> {
    // The model hears of an end only once the whole tree is gone.
    await killing?.done

    const waiting = !info.end && (toldOfPromptAt === activeAt || isWaiting())
    if (waiting) toldOfPromptAt = activeAt
    if (!info.end) update({ waiting: waiting && !info.background, outlivedCall: true })
    const state = info.end ?? { reason: waiting ? 'waiting' : info.background ? 'background' : 'running' }
    unreportedEnd = undefined
    // What precedes a prompt is the question, or the answer to the last input, so it is given whole.
    const givesTail = brief && !info.end && !waiting
    const excerpt = (givesTail ? tailText : excerptText)(output.takeUnread(), drawnFor)
    drawnFor = { ...drawnFor, bytes: 0 }
    resizedAt = output.size()
    const fitted = await excerpt
    hasSkipped ||= givesTail && fitted.cut
    return { ...reportOf(state, fitted), ...(waiting && { input: inputState() }) }
  }

  function takeEnd(): CommandReport | undefined {
    const tail = unreportedEnd?.tail
    if (!tail || !info.end) return undefined
    unreportedEnd = undefined
    return reportOf(info.end, tail)
  }

  function reportOf(state: CommandReport['state'], { text, cut }: FittedText): CommandReport {
    const fullOutput = cut || (hasSkipped && state === info.end) ? output.save() : undefined
    return { id, command, state, output: text, fullOutput, durationMs: (info.endedAt ?? Date.now()) - startedAt }
  }

  return {
    info: () => info,
    ended: ended.promise,
    attach: feed.attach,
    write(text, by) {
      if (info.end || (by === 'user' && isQueryAnswer(text))) return true
      const lengths = text
        .split(ENDS_TYPED_LINE)
        .map((line, index) => Buffer.byteLength(line) + (index === 0 && line ? typedBytes : 0))
      if (lengths.some((length) => length > LONGEST_TYPED_LINE) && modeOf(pty).readsLines) return false
      if (text) typedBytes = lengths.at(-1) ?? 0
      if (by === 'user') passwords.typed(text, output.lastLine())
      noteActivity()
      pty.write(text)
      return true
    },
    stopSaving: () => output.stopSaving(),
    resize({ cols, rows }) {
      if (info.end || !isUsableSize({ cols, rows })) return
      if (cols === info.cols && rows === info.rows) return
      pty.resize({ cols, rows })
      resizedAt = output.size()
      update({ cols, rows })
    },
    sendToBackground() {
      if (info.end || info.background) return
      update({ background: true, waiting: false })
      for (const wake of waiters) wake()
    },
    kill,
    wait,
    report,
    takeEnd,
    release,
    blocked: () => Promise.resolve([]),
    killed: async () => killing?.done,
  }
}
