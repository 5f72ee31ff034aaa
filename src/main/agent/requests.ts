// One turn's requests to the model: each fits the context, is tried again if that can help, and is paid for.
import type { ContextUse, EntryBody, Usage } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { phrase, say } from '@shared/i18n'
import type { Effort } from '@shared/settings'
import { addUsage, NO_USAGE, tokensIn } from '@shared/usage'
import { startOf } from '../api/limits'
import { ModelFailure, type Delta, type Model, type ModelRequest, type Reply, type ModelEntry } from '../models/model'
import type { Budget } from '../runtime/budget'
import { lastVerdicts, planCut, planScreenshotCut, skillsToKeep, summaryOf, summaryRequest } from './compaction'
import { applyCut, followContext, measure, type Cut, type ContextItem } from './context'
import { withRetries, type RetryPolicy } from './retry'

/** Of the window, kept free for the reply. */
const RESERVE = { share: 0.2, mostTokens: 32_000 }
/** A server that still says "full" after this many cuts in a row will not be satisfied. */
const MOST_CUTS = 3
const MOST_SUMMARY_TRIES = 3
/** Below this many tokens, a local server's default is worth a warning. */
const ADVISED_WINDOW = 16_000
/** Of a reply that broke off. All of one that had no end would fill every later request, and the window. */
const MOST_PARTIAL_BYTES = 100 * 1024

export interface Requester extends RetryPolicy {
  model: Model
  effort?: Effort
  /** The part of a request that is not the conversation. */
  preamble(): Pick<ModelRequest, 'system' | 'tools'>
  /** The conversation, which `append` adds to. */
  entries: readonly EntryBody[]
  append(entry: EntryBody): void
  /** What a summary must keep, whatever the model writes. */
  facts(): string[]
  /** Waits until `facts` knows all that the calls so far have done. */
  settle(): Promise<void>
  /** Hears what the model knows, at the start and after each compaction. */
  onContext(context: readonly ModelEntry[]): void
  budget: Budget
}

export const textOf = ({ parts }: Reply): string =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('')

export function createRequests(requester: Requester) {
  const { model, entries, append, emit, signal, effort } = requester
  const context = followContext(entries)
  const entriesIn = (items: ContextItem[]): ModelEntry[] => items.map(({ entry }) => entry)
  requester.onContext(entriesIn(context()))
  /** The most that the server has turned out to take, whatever is said of the model. */
  let refusedAbove = Infinity
  const window = (): number => Math.min(model.contextWindow, refusedAbove)
  /** The provider's count over our estimate. Never below 1: some servers cut a prompt, then count what is left. */
  let scale = 1
  let hasWarned = false

  function requestOf(items: ContextItem[]): ModelRequest {
    // Providers refuse, or try to continue, a history that ends in the model's own words. A retry asks afresh.
    const end = items.findLastIndex(({ entry }) => !(entry.type === 'reply' && entry.partial))
    return { ...requester.preamble(), entries: entriesIn(items.slice(0, end + 1)), effort }
  }
  const useOf = (items: ContextItem[]): ContextUse => measure(requestOf(items), window(), scale)
  const limit = (): number => window() - Math.min(window() * RESERVE.share, RESERVE.mostTokens)
  const room = (): number => Math.max(0, limit() - tokensIn(useOf([]))) / scale

  const last = entries.findLast((entry) => entry.type === 'reply' || entry.type === 'compaction')
  if (last?.type === 'reply' && last.model === model.name) {
    const before = context().filter(({ at }) => at < entries.lastIndexOf(last))
    scale = Math.max(1, last.usage.inputTokens / tokensIn(useOf(before)))
  }

  async function send(request: ModelRequest, onDelta: (delta: Delta) => void, onTry = (): void => {}): Promise<Reply> {
    const reply = await withRetries(() => {
      onTry()
      return model.reply(request, onDelta, signal)
    }, requester)
    requester.budget.pay(reply.usage)
    return reply
  }

  function summaryBefore(upTo: number, notes = ''): string {
    const messages = entries.slice(0, upTo).flatMap((entry) => (entry.type === 'user' ? entry.text : []))
    return summaryOf(
      { messages, notes, facts: [...requester.facts(), ...lastVerdicts(entries.slice(0, upTo))] },
      room(),
    )
  }

  /** Throws, and so leaves the history as it is, unless the model writes its notes to their end. */
  async function summarise(upTo: number): Promise<{ summary: string; usage: Usage }> {
    emit({ type: 'status', text: phrase('turn.compacting') })
    const old = context().filter(({ at }) => at < upTo)
    let usage = NO_USAGE
    try {
      // Each further try is half the size, which helps against a full context and against the output limit alike.
      for (let tries = 0; tries < MOST_SUMMARY_TRIES; tries++) {
        const reply = await send(summaryRequest(old, room() / 2 ** tries), () => {}).catch((error: unknown) => {
          if (!(error instanceof ModelFailure) || error.remedy?.kind !== 'compact') throw error
        })
        if (!reply) continue
        usage = addUsage(usage, reply.usage)
        const notes = textOf(reply).trim()
        if (notes && !reply.cutOff) return { summary: summaryBefore(upTo, notes), usage }
      }
      throw new UserError('turn.noSummary', { tries: MOST_SUMMARY_TRIES })
    } finally {
      emit({ type: 'status' })
    }
  }

  async function cut({ summarises, ...planned }: Cut & { summarises: boolean }): Promise<void> {
    const made = { ...planned, ...(summarises && (await summarise(planned.upTo))) }
    const before = useOf(context())
    const after = useOf(applyCut(context(), made))
    append({ type: 'compaction', ...made, tokensBefore: tokensIn(before), context: after })
    requester.onContext(entriesIn(context()))
  }

  /** Says whether it made the context smaller. */
  async function makeRoom(): Promise<boolean> {
    await requester.settle()
    const planned = room() > 0 ? planCut(context(), room(), summaryBefore) : undefined
    if (planned) await cut(planned)
    return planned !== undefined
  }

  function warnIfCramped(): void {
    if (hasWarned) return
    const { name, windowAdvice } = model
    const needed = tokensIn(useOf([]))
    const text =
      windowAdvice && window() < ADVISED_WINDOW
        ? phrase('turn.smallWindow', { model: name, window: window(), advice: say(windowAdvice) })
        : needed >= window() / 2 && phrase('turn.cramped', { model: name, window: window(), needed })
    if (!text) return
    hasWarned = true
    append({ type: 'notice', level: 'warning', text })
  }

  /** What was streamed before a stop or a failure stays in the conversation, since the user has read it. Undefined for a reply that must be asked for again. */
  async function stream(): Promise<Reply | undefined> {
    let streamed = ''
    const onDelta = (delta: Delta): void => {
      if (delta.type === 'text') streamed += delta.delta
      emit(delta)
    }
    try {
      const request = requestOf(context())
      const assumed = window()
      const reply = await send(request, onDelta, () => (streamed = ''))
      const { parts, usage } = reply
      // Before the reply, since nothing may stand between a reply's calls and their results.
      if (window() < assumed) warnIfCramped()
      const sent = tokensIn(measure(request, window()))
      // A local server tells its window only once the model has loaded, and has by then dropped what did not fit.
      if (window() < assumed && sent > window()) {
        streamed = ''
        emit({ type: 'retry', cause: phrase('turn.windowLearnt', { window: window() }) })
        return undefined
      }
      scale = Math.max(1, usage.inputTokens / sent)
      const entry: ModelEntry = { type: 'reply', model: model.name, parts, usage }
      append({ ...entry, context: measure({ ...request, entries: [...request.entries, entry] }, window(), scale) })
      return reply
    } catch (error) {
      const parts = [{ type: 'text' as const, text: startOf(streamed, MOST_PARTIAL_BYTES) }]
      if (streamed.trim()) append({ type: 'reply', model: model.name, parts, usage: NO_USAGE, partial: true })
      throw error
    }
  }

  return {
    /** Appends the model's next reply. */
    async next(): Promise<Reply> {
      const outdated = planScreenshotCut(context())
      if (outdated) await cut({ ...outdated, summarises: false })
      warnIfCramped()
      if (tokensIn(useOf(context())) > limit()) await makeRoom()
      for (let cuts = 0; ; cuts++) {
        try {
          const reply = await stream()
          if (reply) return reply
          if (tokensIn(useOf(context())) > limit()) await makeRoom()
        } catch (error) {
          if (!(error instanceof ModelFailure) || error.remedy?.kind !== 'compact' || cuts >= MOST_CUTS) throw error
          // Whatever the settings say, the window is smaller than this request.
          refusedAbove = Math.min(
            window(),
            error.remedy.window ?? Infinity,
            Math.floor(tokensIn(useOf(context())) * 0.9),
          )
          if (!(await makeRoom())) throw error
        }
      }
    },
    /** Summarises everything. False if nothing has been said since the last summary. */
    async compact(): Promise<boolean> {
      const hasNews = context().some(({ entry }) => entry.type === 'reply')
      if (hasNews) await cut({ upTo: entries.length, skills: skillsToKeep(context(), room()), summarises: true })
      return hasNews
    },
  }
}
