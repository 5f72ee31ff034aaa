// The window's page has an origin of its own. Under file:, its CSP's 'self' would mean every file on the disk.
import { join, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { app, net, protocol } from 'electron'
import { currentLanguage } from '@shared/i18n'
import { languageChosen } from './language'

const scheme = 'app'
const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL

const pages = ['index', 'memory'] as const
export type Page = (typeof pages)[number]

export const urlOf = (page: Page): string => new URL(`/${page}.html`, devServer ?? `${scheme}://outrigger`).href

export const isAppPage = (url: string): boolean => pages.some((page) => url === urlOf(page))

/** Must run before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme, privileges: { standard: true, secure: true, codeCache: true } }])
}

export function servePage(): void {
  const root = join(app.getAppPath(), 'out', 'renderer')
  const notFound = () => new Response(null, { status: 404 })
  protocol.handle(scheme, async (request) => {
    const file = join(root, new URL(request.url).pathname)
    if (!file.startsWith(root + sep)) return notFound()
    const response = await net.fetch(pathToFileURL(file).href).catch(notFound)
    if (!isAppPage(request.url)) return response
    // A page takes its language from here, so that it never shows another first.
    await languageChosen()
    return new Response((await response.text()).replace('lang="en"', `lang="${currentLanguage()}"`), response)
  })
}
