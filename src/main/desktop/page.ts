// The window's page has an origin of its own. Under file:, its CSP's 'self' would mean every file on the disk.
import { readFileSync } from 'node:fs'
import { extname, join, sep } from 'node:path'
import { app, protocol } from 'electron'
import { currentLanguage } from '@shared/i18n'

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

const mediaTypes: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
}

/** Read directly: `net.fetch` would take each file through the network process and several streams. */
function fileAt(url: string): Buffer<ArrayBuffer> | undefined {
  const root = join(app.getAppPath(), 'out', 'renderer')
  const file = join(root, new URL(url).pathname)
  try {
    return file.startsWith(root + sep) ? readFileSync(file) : undefined
  } catch {
    return undefined
  }
}

/** Nothing is served before `prepared` resolves, when the language is chosen and requests are answered. */
export function servePage(prepared: () => Promise<unknown>): void {
  protocol.handle(scheme, async ({ url }) => {
    await prepared()
    const bytes = fileAt(url)
    if (!bytes) return new Response(null, { status: 404 })
    // A page takes its language from here, so that it never shows another first.
    const body = isAppPage(url) ? bytes.toString().replace('lang="en"', `lang="${currentLanguage()}"`) : bytes
    return new Response(body, { headers: { 'content-type': mediaTypes[extname(url)] ?? 'application/octet-stream' } })
  })
}
