// A conversation's page with its popups, and what went wrong in them.
import type { Page } from 'playwright-core'
import { startOf } from '../../../api'
import { createOrigins, type Origins } from './origins'
import type { Owner, Session } from './session'

const MAX_PROBLEMS = 100

export interface Tabs extends Owner {
  origins: Origins
  /** Each with the addresses that it may have come from. */
  problems: { text: string; addresses: string[] }[]
  /** Whether the running call says OK to a question of the page. */
  confirms: boolean
  adopt(page: Page): Page
  /** Gives the latest page that is still open. */
  current(): Page | undefined
  /** Lists the addresses of all that the page shows. */
  addresses(page: Page): string[]
  close(): Promise<void>
}

export function createTabs(session: Session): Tabs {
  /** A blank popup shows what its opener wrote there, so it goes by the opener's addresses. */
  const pages = new Map<Page, string[]>()

  function adopt(page: Page, openedBy: string[] = []): Page {
    pages.set(page, openedBy)
    function note(text: string): void {
      if (session.isHeld()) return
      tabs.problems.push({ text: startOf(text, 2000), addresses: tabs.addresses(page) })
      if (tabs.problems.length > MAX_PROBLEMS) tabs.problems.shift()
    }
    return page
      .on('popup', (popup) => adopt(popup, tabs.addresses(page)))
      .on('close', () => pages.delete(page))
      .on('crash', () => void page.close().catch(() => undefined))
      .on('pageerror', (error) => note(`Uncaught ${error.stack || error.message}`))
      .on('console', (message) => {
        // A failed request has a better line of its own.
        if (!['error', 'assert'].includes(message.type()) || message.text().startsWith('Failed to load resource'))
          return
        const { url, lineNumber } = message.location()
        note(`Console error: ${message.text()}${url && ` (${url}:${lineNumber + 1})`}`)
      })
      .on('requestfailed', (request) => note(`${request.failure()?.errorText}: ${request.method()} ${request.url()}`))
      .on('response', (response) => {
        if (response.status() >= 400)
          note(`HTTP ${response.status()}: ${response.request().method()} ${response.url()}`)
      })
      .on('download', (download) => note(`Download refused: ${download.suggestedFilename()}`))
      .on('dialog', (dialog) => {
        if (session.isHeld()) return
        const accepts = tabs.confirms || ['alert', 'beforeunload'].includes(dialog.type())
        note(`Dialog ${accepts ? 'accepted' : 'dismissed (repeat with confirm to accept)'}: ${dialog.message()}`)
        // The page may be gone by then.
        ;(accepts ? dialog.accept() : dialog.dismiss()).catch(() => undefined)
      })
  }

  const tabs: Tabs = {
    origins: createOrigins(),
    has: (page) => pages.has(page),
    admit: (navigation) => tabs.origins.admit(navigation),
    problems: [],
    confirms: false,
    adopt,
    current: () => [...pages.keys()].at(-1),
    addresses: (page) => [
      ...(/^https?:/.test(page.url()) ? [] : (pages.get(page) ?? [])),
      ...page.frames().map((frame) => frame.url()),
    ],
    async close() {
      await Promise.allSettled([...pages.keys()].map((page) => page.close()))
      tabs.origins.cancelWaiting()
      session.owners.delete(tabs)
    },
  }
  return tabs
}
