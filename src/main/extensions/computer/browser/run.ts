// One call: wait for control, have the origins judged, act, and look.
import { addAbortListener } from 'node:events'
import { stripVTControlCharacters } from 'node:util'
import type { Page } from 'playwright-core'
import { messageOf } from '@shared/errors'
import { startOf, ToolDenied, ToolError, untrusted, type ToolContext, type ToolOutput } from '../../../api'
import { act } from './act'
import { outlineOf, problemsOf, screenshotOf } from './look'
import { allowedIn, needOf, originsOf } from './origins'
import type { Args } from './schema'
import { createSession } from './session'
import { createTabs } from './tabs'

const MAX_STEP_SECONDS = 40
const PASTES = /(control|meta).*\+(key)?v$|shift\+insert$/i

class PageError extends Error {}

/** A page that is stuck in a script answers nothing, and not every request to it has a timeout. */
async function bounded<Value>(work: Promise<Value>, stop: AbortSignal): Promise<Value> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(MAX_STEP_SECONDS * 1000)])
  const { promise: aborted, reject } = Promise.withResolvers<never>()
  const listener = addAbortListener(signal, () => reject(new Error('The page does not answer.')))
  try {
    return await Promise.race([work, aborted])
  } catch (error) {
    stop.throwIfAborted()
    throw error instanceof ToolError ? error : new PageError(messageOf(error))
  } finally {
    listener[Symbol.dispose]()
  }
}

function check({ action, key = '' }: Args, { environment: { mode }, model }: ToolContext): void {
  if (mode !== 'code' && ['click', 'type', 'press'].includes(action))
    throw new ToolDenied(`In ${mode} mode the browser can only look.`)
  if (action === 'screenshot' && !model.vision)
    throw new ToolError('This model cannot see images', { advice: 'Use read instead.' })
  if (action === 'press' && PASTES.test(key))
    throw new ToolError("Pasting would hand the user's clipboard to the page", { advice: 'Use type instead.' })
}

async function perform(args: Args, context: ToolContext): Promise<ToolOutput> {
  const { action, url = '', start_line = 1 } = args
  const session = context.keep('process', 'browser', createSession)
  const tabs = context.keep('conversation', 'browser', () => createTabs(session))
  const allowed = allowedIn(context)
  const unjudged = (addresses: string[]): string[] => originsOf(addresses).filter((origin) => !allowed.has(origin))

  async function allow(addresses: string[], shown?: string): Promise<void> {
    for (const origin of unjudged(addresses)) {
      await context.require(needOf(origin, shown))
      allowed.add(origin)
    }
  }

  /** The page, once all that it shows is allowed. It can move on, or be taken over, while a question is open. */
  async function judged(): Promise<[Page, AbortSignal]> {
    for (;;) {
      const signal = await session.control(context.signal)
      const page = tabs.current()
      if (!page) throw new ToolError('No page is open, or it has been closed', { advice: 'Navigate to one.' })
      if (unjudged(tabs.addresses(page)).length === 0) return [(session.front = page), signal]
      await allow(tabs.addresses(page))
    }
  }

  if (action === 'navigate') await allow([url], url)
  await session.control(context.signal)
  if (action === 'close') {
    await tabs.current()?.close()
    return { text: tabs.current() ? 'Closed. Read the page that is now in front.' : 'No page is open now.' }
  }
  if (action === 'navigate') {
    session.front = tabs.current() ?? tabs.adopt(await session.newPage(context))
    tabs.problems = []
  }
  const [target, control] =
    action === 'navigate' ? [tabs.current(), await session.control(context.signal)] : await judged()
  tabs.confirms = context.environment.mode === 'code' && args.confirm === true
  try {
    if (target) await bounded(act(target, args, control), control)
  } finally {
    tabs.confirms = false
  }

  if (action === 'console') {
    const problems = tabs.problems.splice(0)
    await allow(problems.flatMap(({ addresses }) => addresses))
    return problemsOf(problems.map(({ text }) => text))
  }
  for (;;) {
    const [page, signal] = await judged()
    const look = async (): Promise<ToolOutput> => {
      await page.waitForLoadState('domcontentloaded')
      return action === 'screenshot' ? screenshotOf(page) : outlineOf(page, start_line, tabs.problems.length)
    }
    const output = await bounded(look(), signal)
    // Or else another origin came into view meanwhile.
    if (unjudged(tabs.addresses(page)).length === 0) return output
  }
}

export async function run(args: Args, context: ToolContext): Promise<ToolOutput> {
  check(args, context)
  try {
    return await perform(args, context)
  } catch (error) {
    if (!(error instanceof PageError)) throw error
    // The lines after the first quote the page, whose origin may not have been judged.
    const cause = startOf(stripVTControlCharacters(error.message).split('\n')[0] ?? '', 500)
    const advice =
      args.action === 'navigate'
        ? 'Check the address, and that its server runs. Downloads are refused.'
        : 'The element may be hidden, covered or disabled. Read the page again, or close it if it is stuck.'
    const { text, view } = untrusted(cause, `\n${advice}`)
    return { text: `${args.action} failed.\n${text}`, view, failed: true }
  }
}
