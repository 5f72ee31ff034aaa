// The origins that a conversation's pages may load and show, and the navigations that wait for an answer.
import { EventEmitter, once } from 'node:events'
import { t } from '@shared/i18n'
import { ToolError, type Closable, type ToolContext } from '../../../api'
import { isLoopback, literalOf, privateAmong } from '../../web/address'
import type { Navigation } from './navigations'

/** Pages at these addresses hold nothing, or only what the page that made them put there. */
const DERIVED = /^($|about:(blank|srcdoc)|data:|blob:null|chrome-error:)/

function originsOf(addresses: string[]): string[] {
  const origins = addresses.filter((address) => !DERIVED.test(address)).map((address) => URL.parse(address)?.origin)
  const web = origins.filter((origin): origin is string => /^https?:/.test(origin ?? ''))
  if (web.length < origins.length)
    throw new ToolError('The browser shows something that is no http or https page', { advice: 'Navigate to one.' })
  return [...new Set(web)]
}

/** Nobody can register these names, so they hide nothing when they lead to this machine. */
const DEVELOPMENT_NAME = /(^|\.)(localhost|test)$/

/** A private address is judged as for `web_fetch`, unless the origin itself says that it is this machine. */
async function requireOrigin(origin: string, address: string, { require, network }: ToolContext): Promise<void> {
  const url = new URL(origin)
  const need = { kind: 'host', host: origin, text: `${address}\n\n${t('tool.browser.lasts')}` } as const
  const literal = literalOf(url)
  if (literal) return require({ ...need, privateAddress: isLoopback(literal) ? undefined : privateAmong([literal]) })
  // The name is judged before the look-up, which already tells it to a name server.
  await require(need)
  const addresses = await network.lookUp(url.hostname)
  const privateAddress = privateAmong(addresses)
  if (privateAddress && !(DEVELOPMENT_NAME.test(url.hostname) && addresses.every(isLoopback)))
    await require({ ...need, privateAddress })
}

export interface Origins {
  /** Forgets what earlier turns allowed. Closing the result ends the turn. */
  beginTurn(context: ToolContext): Closable
  /** Forgets what was allowed under another value of the tool's setting. */
  followSettings(context: ToolContext): void
  /** Whether the origins of all these addresses are allowed, and no navigation waits. */
  areAllowed(addresses: string[]): boolean
  /** Has the origins of these addresses judged. `shown` is the address that a question shows. */
  allow(addresses: string[], context: ToolContext, shown?: string): Promise<void>
  /** Lets the navigation proceed if its origin is allowed, and otherwise keeps it waiting. */
  admit(navigation: Navigation): void
  /** Resolves once a navigation waits. */
  waiting(signal: AbortSignal): Promise<unknown>
  /** Has each waiting navigation judged. A refusal cancels those to its origin, and is thrown. */
  allowWaiting(context: ToolContext): Promise<void>
  cancelWaiting(): void
}

export function createOrigins(): Origins {
  const events = new EventEmitter()
  const allowed = new Set<string>()
  const waiting = new Set<Navigation>()
  let verdict: string | undefined
  /** Between turns, what happens in a browser's window is the user's doing. */
  let isUsers = false

  const originOf = ({ url }: Navigation): string => new URL(url).origin
  const unjudged = (addresses: string[]): string[] => originsOf(addresses).filter((origin) => !allowed.has(origin))
  const take = (origin: string): Navigation[] =>
    [...waiting].filter((navigation) => originOf(navigation) === origin && waiting.delete(navigation))

  const origins: Origins = {
    beginTurn({ app }) {
      allowed.clear()
      isUsers = false
      return {
        close() {
          origins.cancelWaiting()
          isUsers = app !== undefined
        },
      }
    },
    followSettings({ settings }) {
      if (verdict !== settings.tools.browser?.autoExecute) allowed.clear()
      verdict = settings.tools.browser?.autoExecute
    },
    areAllowed: (addresses) => waiting.size === 0 && unjudged(addresses).length === 0,
    async allow(addresses, context, shown) {
      for (const origin of unjudged(addresses)) {
        await requireOrigin(origin, shown ?? origin, context)
        allowed.add(origin)
        for (const navigation of take(origin)) navigation.proceed()
      }
    },
    admit(navigation) {
      if (isUsers || allowed.has(originOf(navigation))) return navigation.proceed()
      waiting.add(navigation)
      events.emit('waiting')
    },
    waiting: async (signal) => waiting.size > 0 || once(events, 'waiting', { signal }),
    async allowWaiting(context) {
      for (const next of waiting) {
        await origins.allow([next.url], context, next.url).catch((error: unknown) => {
          for (const navigation of take(originOf(next))) navigation.cancel()
          throw error
        })
      }
    },
    cancelWaiting() {
      for (const navigation of waiting) navigation.cancel()
      waiting.clear()
    },
  }
  return origins
}
