// One call: wait for control, have the origins judged, act, and look.
import { addAbortListener } from 'node:events'
import { stripVTControlCharacters } from 'node:util'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Locator, Page } from 'playwright-core'
import { messageOf } from '@shared/errors'
import { t } from '@shared/i18n'
import { startOf, ToolDenied, ToolError, untrusted, type Need, type ToolContext, type ToolOutput } from '../../../api'
import { outlineOf, problemsOf, screenshotOf } from './look'
import type { Args } from './schema'
import { createSession } from './session'
import { createTabs } from './tabs'

const needOf = (origin: string, address = origin): Need => ({
  kind: 'host',
  host: origin,
  text: `${address}\n\n${t('tool.browser.lasts')}`,
})

/** The allowed origins are keyed by signal, because each turn has a signal of its own. */
const byTurn = new WeakMap<AbortSignal, { verdict?: string; origins: Set<string> }>()

/** The origins allowed so far in this turn. A change of the tool's setting has them judged anew. */
function allowedIn({ signal, settings }: ToolContext): Set<string> {
  const verdict = settings.tools.browser?.autoExecute
  const known = byTurn.get(signal)
  const allowed = known && known.verdict === verdict ? known : { verdict, origins: new Set<string>() }
  byTurn.set(signal, allowed)
  return allowed.origins
}

/** Pages at these addresses hold nothing, or only what the page that made them put there. */
const DERIVED = /^($|about:(blank|srcdoc)|data:|blob:null|chrome-error:)/

/** The origins that must be allowed before the model sees anything of these addresses. */
function originsOf(addresses: string[]): string[] {
  const origins = addresses.filter((address) => !DERIVED.test(address)).map((address) => URL.parse(address)?.origin)
  const web = origins.filter((origin): origin is string => /^https?:/.test(origin ?? ''))
  if (web.length < origins.length)
    throw new ToolError('The browser shows something that is no http or https page', { advice: 'Navigate to one.' })
  return [...new Set(web)]
}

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
