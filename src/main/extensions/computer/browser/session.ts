// The one browser of this process, and who has control of it.
import { EventEmitter, once } from 'node:events'
import { win32 } from 'node:path'
import { chromium, type BrowserContext, type Page } from 'playwright-core'
import { phrase } from '@shared/i18n'
import { startOf, ToolError, type ToolContext } from '../../../api'
import { pauseNavigations, type Navigation } from './navigations'

const NAMES = ['google-chrome', 'google-chrome-stable', 'microsoft-edge', 'chromium', 'chromium-browser']
const ON_MAC = ['Google Chrome', 'Microsoft Edge', 'Chromium']
const ON_WINDOWS = [
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
  'Chromium/Application/chrome.exe',
]

function candidates(): string[] {
  if (process.platform === 'darwin') return ON_MAC.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`)
  if (process.platform !== 'win32') return NAMES
  const folders = ['LOCALAPPDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'].flatMap((name) => process.env[name] ?? [])
  return ON_WINDOWS.flatMap((path) => folders.map((folder) => win32.join(folder, path)))
}

async function launch(
  { programs, settings, app }: ToolContext,
  onPaused: (paused: Navigation) => void,
): Promise<BrowserContext> {
  const { program } = settings.browser
  const executablePath = await programs.find(...(program ? [program] : candidates()))
  if (!executablePath)
    throw new ToolError(
      program
        ? `The setting browser.program names ${program}, which is not installed. Ask the user to correct it.`
        : 'No Chrome, Edge or Chromium was found. Ask the user to install one, or to set browser.program.',
    )
  const env = await programs.environment()
  const profile = programs.claimFolder('browser')
  try {
    const browser = await chromium.launchPersistentContext(profile.path, {
      executablePath,
      env,
      headless: !app,
      // In a window, the page follows its size.
      viewport: app ? null : { width: 1280, height: 800 },
      // Playwright itself turns background networking off.
      args: ['--deny-permission-prompts', '--no-pings', '--disable-domain-reliability', '--window-size=1280,900'],
      // Chromium refuses to run as root with its sandbox.
      chromiumSandbox: process.getuid?.() !== 0,
      acceptDownloads: false,
      // Outrigger decides what a signal ends.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 30_000,
    })
    await pauseNavigations(browser, onPaused).catch(async (error: unknown) => {
      await browser.close()
      throw error
    })
    // A call keeps the time itself, since the wait for the user's answer must not count.
    browser.setDefaultTimeout(0)
    // Without a listener, Playwright would dismiss the dialogs of the user's own tabs.
    return browser.on('dialog', () => undefined).once('close', profile.release)
  } catch (error) {
    profile.release()
    throw new ToolError(`${executablePath} did not start`, {
      advice: `Tell the user.\n${startOf(String(error), 1000)}`,
    })
  }
}

/** The pages of one conversation. */
export interface Owner {
  has(page: Page): boolean
  admit(navigation: Navigation): void
}

export interface Session {
  /** The conversations that use the browser. The last is the one that has acted last. */
  owners: Set<Owner>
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

  /** A new popup most likely follows from the latest action. A page that no conversation has is the user's own. */
  function route(navigation: Navigation): void {
    const { page } = navigation
    const owner = [...session.owners].findLast((each) => !page || each.has(page))
    if (owner && !session.isHeld()) owner.admit(navigation)
    else navigation.proceed()
  }

  async function open(context: ToolContext): Promise<BrowserContext> {
    const browser = await launch(context, route)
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
    owners: new Set(),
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
