// One call: wait for control, have the origins judged, act, and look.
import { stripVTControlCharacters } from 'node:util'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Locator, Page } from 'playwright-core'
import { messageOf } from '@shared/errors'
import { startOf, ToolDenied, ToolError, untrusted, type ToolContext, type ToolOutput } from '../../../api'
import { outlineOf, problemsOf, screenshotOf } from './look'
import type { Origins } from './origins'
import type { Args } from './schema'
import { createSession } from './session'
import { createTabs } from './tabs'

/** Time for the page to answer: to draw, to open a popup or to start a navigation. */
const SETTLE_MS = 300

async function elementOf(page: Page, ref: string): Promise<Locator> {
  const element = page.locator(`aria-ref=${ref}`)
  if ((await element.count()) === 0)
    throw new ToolError(`The page has no element ${ref} now`, { advice: 'Read it again.' })
  return element
}

/** Does to the page what the call says, if anything. */
async function act(page: Page, args: Args, signal: AbortSignal): Promise<void> {
  const { action, url = '', ref, text = '', key = '', pixels } = args
  if (['read', 'screenshot', 'console'].includes(action)) return
  const element = ref && action !== 'navigate' ? await elementOf(page, ref) : undefined
  if (action === 'navigate') await page.goto(url, { signal })
  if (action === 'click') await element?.click({ signal })
  if (action === 'type') {
    const isList = await element?.evaluate((node: { tagName: string }) => node.tagName === 'SELECT')
    await (isList ? element?.selectOption(text, { signal }) : element?.fill(text, { signal }))
  }
  if (action === 'press') await (element ? element.press(key, { signal }) : page.keyboard.press(key))
  if (action === 'scroll') {
    await element?.hover({ signal })
    if (!element || pixels) await page.mouse.wheel(0, pixels ?? 600)
  }
  await sleep(SETTLE_MS, undefined, { signal })
}

/** How long the page may take. The time that a question is open does not count. */
const SECONDS = { navigate: 30, act: 6, look: 20 }
const PASTES = /(control|meta).*\+(key)?v$|shift\+insert$/i

class PageError extends Error {}

/**
 * Runs one step on the page, and meanwhile has the navigations judged that it starts. A page that is stuck in a script
 * answers nothing, so the step is given up after `seconds`.
 */
async function step<Value>(
  work: (signal: AbortSignal) => Promise<Value>,
  seconds: number,
  { origins, context, control }: { origins: Origins; context: ToolContext; control: AbortSignal },
): Promise<Value> {
  const ended = new AbortController()
  const signal = AbortSignal.any([control, ended.signal])
  const working = work(signal).then(
    (value) => ({ value }),
    (error: unknown) => ({ error: error instanceof ToolError ? error : new PageError(messageOf(error)) }),
  )
  try {
    for (;;) {
      const outcome = await Promise.race([
        origins.waiting(signal).then(() => 'waiting' as const),
        working,
        sleep(seconds * 1000, { error: new PageError(`It did not finish in ${seconds} seconds.`) }, { signal }),
      ])
      if (outcome !== 'waiting') {
        if ('error' in outcome) throw outcome.error
        return outcome.value
      }
      await origins.allowWaiting(context)
      await sleep(SETTLE_MS, undefined, { signal })
    }
  } catch (error) {
    control.throwIfAborted()
    throw error
  } finally {
    ended.abort()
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
  const { origins } = tabs
  context.keep('turn', 'browser', () => origins.beginTurn(context))
  origins.followSettings(context)
  session.owners.delete(tabs)
  session.owners.add(tabs)

  /** The page, once all that it shows is allowed. It can move on, or be taken over, while a question is open. */
  async function judged(): Promise<[Page, AbortSignal]> {
    for (;;) {
      const signal = await session.control(context.signal)
      const page = tabs.current()
      if (!page) throw new ToolError('No page is open, or it has been closed', { advice: 'Navigate to one.' })
      if (origins.areAllowed(tabs.addresses(page))) return [(session.front = page), signal]
      await origins.allow(tabs.addresses(page), context)
      await origins.allowWaiting(context)
      // What was allowed just now has yet to load.
      await sleep(SETTLE_MS, undefined, { signal: context.signal })
    }
  }

  // The page that is left has no use for what it was about to load.
  if (action === 'navigate' || action === 'close') origins.cancelWaiting()
  if (action === 'navigate') await origins.allow([url], context, url)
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
    const seconds = action === 'navigate' ? SECONDS.navigate : SECONDS.act
    if (target) await step((signal) => act(target, args, signal), seconds, { origins, context, control })
  } finally {
    tabs.confirms = false
  }

  if (action === 'console') {
    const problems = tabs.problems.splice(0)
    await origins.allow(
      problems.flatMap(({ addresses }) => addresses),
      context,
    )
    return problemsOf(problems.map(({ text }) => text))
  }
  for (;;) {
    const [page, signal] = await judged()
    const look = async (): Promise<ToolOutput> => {
      await page.waitForLoadState('domcontentloaded')
      return action === 'screenshot' ? screenshotOf(page) : outlineOf(page, start_line, tabs.problems.length)
    }
    const output = await step(look, SECONDS.look, { origins, context, control: signal })
    // Or else another origin came into view meanwhile.
    if (origins.areAllowed(tabs.addresses(page))) return output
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
