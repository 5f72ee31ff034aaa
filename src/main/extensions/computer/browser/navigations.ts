// Pauses each request for a page or a frame before it is sent. Playwright's routes would miss redirects, and would
// slow every script and image down.
import type { BrowserContext, Page, Request } from 'playwright-core'

/** A paused request. */
export interface Navigation {
  url: string
  /** The page that it is for. That is not yet known of a new popup. */
  page?: Page
  proceed(): void
  /** Leaves the page or the frame as it was. */
  cancel(): void
}

function pageOf(request: Request): Page | undefined {
  try {
    return request.frame().page()
  } catch {
    return undefined
  }
}

export async function pauseNavigations(context: BrowserContext, onPaused: (paused: Navigation) => void): Promise<void> {
  // The protocol names a paused request's frame by an id that Playwright hides, but Playwright announces it first.
  const announced = new Map<string, Page | undefined>()
  context.on('request', (request) => {
    if (request.isNavigationRequest()) announced.set(request.url(), pageOf(request))
  })
  // A session with the whole browser also covers popups, and frames that run in a process of their own.
  const protocol = await context.browser()?.newBrowserCDPSession()
  if (!protocol) throw new Error('Its navigations cannot be paused.')
  protocol.on('Fetch.requestPaused', ({ requestId, request: { url } }) => {
    const page = announced.get(url)
    announced.delete(url)
    // The page may have closed or moved on by the time of the answer.
    const ignore = () => undefined
    onPaused({
      url,
      page,
      proceed: () => void protocol.send('Fetch.continueRequest', { requestId }).catch(ignore),
      cancel: () => void protocol.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(ignore),
    })
  })
  await protocol.send('Fetch.enable', { patterns: [{ urlPattern: 'http*', resourceType: 'Document' }] })
}
