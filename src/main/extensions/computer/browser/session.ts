// The one browser of this process, and who has control of it.
import { EventEmitter, once } from 'node:events'
import type { BrowserContext, Page } from 'playwright-core'
import { phrase } from '@shared/i18n'
import { ToolError, type ToolContext } from '../../../api'
import { launch } from './launch'

export interface Session {
  newPage(context: ToolContext): Promise<Page>
  /** The page that the user gets to see on asking. */
  front?: Page
  isHeld(): boolean
  /** Waits while the user has control. What it gives aborts once they take it again, or on `stop`. */
  control(stop: AbortSignal): Promise<AbortSignal>
  close(): Promise<void>
}

export function createSession(): Session {
  const events = new EventEmitter()
  let opened: Promise<BrowserContext> | undefined
  let control = new AbortController()
  /** The blank page that a browser starts with. */
  let spare: Page | undefined

  function hold(isHeld: boolean): void {
    if (isHeld)
      return control.abort(
        new ToolError('The user took over the browser', { advice: 'Read the page before you go on.' }),
      )
    if (control.signal.aborted) control = new AbortController()
    events.emit('free')
  }

  async function open(context: ToolContext): Promise<BrowserContext> {
    const browser = await launch(context)
    spare = browser.pages()[0]
    const withdraw = context.app?.exhibits.show({
      name: phrase('tool.browser.name'),
      raise: () => (session.front?.isClosed() === false ? session.front : browser.pages().at(-1))?.bringToFront(),
      hold,
      close: () => session.close(),
    })
    return browser.once('close', () => {
      opened = undefined
      withdraw?.()
      hold(false)
    })
  }

  const session: Session = {
    async newPage(context) {
      const browser = await (opened ??= open(context).catch((error: unknown) => {
        opened = undefined
        throw error
      }))
      const page = spare
      spare = undefined
      return page?.url() === 'about:blank' && !page.isClosed() ? page : browser.newPage()
    },
    isHeld: () => control.signal.aborted,
    async control(stop) {
      while (session.isHeld()) await once(events, 'free', { signal: stop })
      return AbortSignal.any([stop, control.signal])
    },
    close: async () => (await opened)?.close(),
  }
  return session
}
