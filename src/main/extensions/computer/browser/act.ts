import { setTimeout as sleep } from 'node:timers/promises'
import type { Locator, Page } from 'playwright-core'
import { ToolError } from '../../../api'
import type { Args } from './schema'

/** Time for the page to answer: to draw, to open a popup or to start a navigation. */
const SETTLE_MS = 300

async function elementOf(page: Page, ref: string): Promise<Locator> {
  const element = page.locator(`aria-ref=${ref}`)
  if ((await element.count()) === 0)
    throw new ToolError(`The page has no element ${ref} now`, { advice: 'Read it again.' })
  return element
}

/** Does to the page what the call says, if anything. */
export async function act(page: Page, args: Args, signal: AbortSignal): Promise<void> {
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
