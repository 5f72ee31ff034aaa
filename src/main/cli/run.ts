import { resolve } from 'node:path'
import { addAbortSignal } from 'node:stream'
import { statusOf } from '@shared/checks'
import { codeOf, phraseOf, UsageError, UserError } from '@shared/errors'
import { emptyEnd } from '@shared/events'
import { say, t } from '@shared/i18n'
import type { LiveEvent } from '@shared/live'
import type { Settings } from '@shared/settings'
import { modes, type Mode } from '@shared/workflow'
import type { Core } from '../app/core'
import type { Terminal } from '../terminal'
import { answerQuestions } from './answer-questions'
import { confirms, INTERRUPTED, onInterrupt } from './console'
import { offerDownload } from './download'
import { jsonReporter, printJson, printJsonEnd, tell, tellKept, textReporter } from './report'
import { assertValid, parseFlags, projectOf, withCore } from './subcommand'

const OPTIONS = {
  mode: { type: 'string' },
  model: { type: 'string' },
  allow: { type: 'string', multiple: true },
  settings: { type: 'string' },
  continue: { type: 'boolean' },
  'max-steps': { type: 'string' },
  'max-cost': { type: 'string' },
  timeout: { type: 'string' },
  effort: { type: 'string' },
  download: { type: 'boolean' },
  'keep-running': { type: 'boolean' },
  check: { type: 'string', multiple: true },
  draft: { type: 'boolean' },
  strict: { type: 'boolean' },
  yes: { type: 'boolean' },
  json: { type: 'boolean' },
} as const

type Flags = ReturnType<typeof parseFlags<typeof OPTIONS>>['values']

/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** Four times what the largest context windows hold. */
const INPUT_LIMIT_MEGABYTES = 16

class InputTimeout extends UserError {}

const timerOf = (seconds: number): AbortSignal =>
  AbortSignal.timeout(Math.min(Math.max(0, Math.ceil(seconds * 1000)), LONGEST_TIMER_MS))

async function readInput(timeout: number | undefined): Promise<string> {
  const timer = timeout === undefined ? undefined : timerOf(timeout)
  if (timer) addAbortSignal(timer, process.stdin)
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      size += chunk.length
      if (size > INPUT_LIMIT_MEGABYTES * 1024 * 1024)
        throw new UserError('cli.inputTooLarge', { megabytes: INPUT_LIMIT_MEGABYTES })
      chunks.push(chunk)
    }
  } catch (error) {
    throw timer?.aborted ? new InputTimeout('cli.inputTimeout') : error
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}

async function promptOf(words: string[], timeout: number | undefined): Promise<string> {
  const readsStdin = words[0] === '-' || words.at(-1) === '-'
  const typed = words.filter((word, index) => word !== '-' || (index > 0 && index < words.length - 1)).join(' ')
  const piped = readsStdin ? await readInput(timeout) : ''
  const prompt = [typed, piped].filter((part) => part.trim()).join('\n\n')
  if (!prompt) throw new UsageError('cli.noPrompt')
  return prompt
}

function stepsOf(flag: string | undefined): number | undefined {
  if (flag !== undefined && !/^0*[1-9]\d*$/.test(flag))
    throw new UsageError('cli.badNumber', { flag: '--max-steps', value: flag })
  return flag === undefined ? undefined : Number(flag)
}

function amountOf(flag: 'max-cost' | 'timeout', flags: Flags): number | undefined {
  const value = flags[flag]
  if (value === undefined) return undefined
  if (!/^\d*\.?\d+$/.test(value) || Number(value) === 0)
    throw new UsageError('cli.badAmount', { flag: `--${flag}`, value })
  return Number(value)
}

function modeOf(flag: string | undefined): Mode | undefined {
  const mode = modes.find((name) => name === flag)
  if (flag !== undefined && !mode) throw new UsageError('cli.badMode', { mode: flag, modes: modes.join(', ') })
  return mode
}

const limitsOf = (flags: Flags) => ({
  mode: modeOf(flags.mode),
  maxSteps: stepsOf(flags['max-steps']),
  maxCost: amountOf('max-cost', flags),
  timeout: amountOf('timeout', flags),
})

/** Says at the start what cannot be kept. Gives the function that lets the commands go. */
function keepRunning({ terminal }: Core, { sandbox }: Settings): ReturnType<Terminal['keepRunning']> | undefined {
  if (process.platform === 'win32') {
    tell(t('cli.keep.notOnWindows'))
    return undefined
  }
  if (sandbox.mode !== 'off') tell(t('cli.keep.notSandboxed'))
  return terminal.keepRunning()
}

async function runTurn(core: Core, flags: Flags, text: string, limits: ReturnType<typeof limitsOf>): Promise<number> {
  const { mode, maxSteps, maxCost, timeout } = limits
  const project = projectOf(core, flags.project)
  const given = Object.entries({ model: flags.model, reasoningEffort: flags.effort, maxCost })
  const values = {
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    commands: { allow: flags.allow ?? [] },
  }
  const settings = { file: flags.settings === undefined ? undefined : resolve(flags.settings), values }
  const loaded = core.settings(project.root, settings)
  for (const warning of loaded.warnings) tell(say(warning))
  assertValid(loaded)
  const place = flags.continue ? core.conversations(project.id)[0] : project
  if (!place) throw new UserError('cli.nothingToContinue', { root: project.root })

  const stop = new AbortController()
  const interrupt = (): void => stop.abort()
  onInterrupt(interrupt)
  let outputError: Error | undefined
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: Error) => {
      // With EPIPE, whoever read the output has merely gone, as after `| head`.
      if (codeOf(error) !== 'EPIPE') outputError = error
      interrupt()
    })
  }

  const isAttended = process.stdin.isTTY && process.stdin.readable && process.stderr.isTTY
  const model = flags.model ?? ('projectId' in place ? place.model : undefined) ?? loaded.settings.model
  await offerDownload(
    core.home,
    { ...loaded.settings, model },
    {
      agreed: flags.download,
      isAttended,
      signal: stop.signal,
      interrupt,
    },
  )
  if (stop.signal.aborted) return INTERRUPTED
  const report = flags.json ? jsonReporter() : textReporter()
  const timers = timeout === undefined ? [] : [timerOf(timeout)]
  const answer = isAttended
    ? answerQuestions(core.turns, (await import('./ask')).askOnTerminal(core, interrupt))
    : undefined
  const release = flags['keep-running'] ? keepRunning(core, loaded.settings) : undefined
  const { conversation, ended } = await core.turns.start({
    in: place,
    text,
    flags: settings,
    mode,
    draft: flags.draft,
    requiredChecks: flags.check,
    maxSteps,
    yes: flags.yes,
    signal: AbortSignal.any([stop.signal, ...timers]),
    answers: answer && 'questions',
    onEvent(event, conversation) {
      answer?.(event)
      report(event, conversation.id)
    },
  })
  const { reason, refusals, checks } = await ended
  if (release) tellKept(await release())
  const offersBefore = reason === 'check_failed' && isAttended && !flags.json && statusOf(checks) === 'failed'
  if (offersBefore && (await confirms(t('checks.ask.before')))) {
    const { entryId = 0 } = (await core.checks.verdict(conversation.id)) ?? {}
    const onEvent = (event: LiveEvent): void => report(event, conversation.id)
    const before = await core.checks.runBefore(conversation.id, entryId, {
      flags: settings,
      signal: stop.signal,
      onEvent,
    })
    await before.ended
  }
  const draft = core.drafts.find(core.conversation(conversation.id)?.draftId)
  if (draft?.changedFiles.length && !flags.json)
    tell(t('draft.cli.ready', { id: draft.id, count: draft.changedFiles.length }))
  if (mode === 'ask' && reason === 'done' && isAttended) tell(t('cli.goOnInCode'))
  await new Promise((flushed) => process.stdout.write('', () => setImmediate(flushed)))
  if (outputError) throw new UserError('cli.outputLost', { cause: outputError.message })
  if (reason === 'stopped') return INTERRUPTED
  return reason === 'done' && !(flags.strict && refusals.length > 0) ? 0 : 1
}

export async function run(args: string[]): Promise<number> {
  try {
    const { values: flags, positionals } = parseFlags(args, OPTIONS)
    if (flags.check?.some((command) => !command.trim())) throw new UsageError('cli.badFlagValue', { flag: '--check' })
    const limits = limitsOf(flags)
    const startedAt = performance.now()
    const text = await promptOf(positionals, limits.timeout)
    if (limits.timeout) limits.timeout -= (performance.now() - startedAt) / 1000
    return await withCore((core) => runTurn(core, flags, text, limits))
  } catch (error) {
    // A turn that never started still ends its stream in the way that readers wait for.
    if (args.includes('--json')) {
      printJson({ type: 'error', message: say(phraseOf(error)) })
      printJsonEnd(emptyEnd(error instanceof InputTimeout ? 'timeout' : 'error'))
    }
    throw error
  }
}
