import { t } from '@shared/i18n'
import { ToolError, type Need, type ToolContext } from '../../../api'

export const needOf = (origin: string, address = origin): Need => ({
  kind: 'host',
  host: origin,
  text: `${address}\n\n${t('tool.browser.lasts')}`,
})

/** Each turn has a signal of its own. */
const byTurn = new WeakMap<AbortSignal, { verdict?: string; origins: Set<string> }>()

/** The origins allowed so far in this turn. A change of the tool's setting has them judged anew. */
export function allowedIn({ signal, settings }: ToolContext): Set<string> {
  const verdict = settings.tools.browser?.autoExecute
  const known = byTurn.get(signal)
  const allowed = known && known.verdict === verdict ? known : { verdict, origins: new Set<string>() }
  byTurn.set(signal, allowed)
  return allowed.origins
}

/** These hold nothing, or only what the page that made them put there. */
const DERIVED = /^($|about:(blank|srcdoc)|data:|blob:null|chrome-error:)/

/** The origins that must be allowed before the model sees anything of these addresses. */
export function originsOf(addresses: string[]): string[] {
  const origins = addresses.filter((address) => !DERIVED.test(address)).map((address) => URL.parse(address)?.origin)
  const web = origins.filter((origin): origin is string => /^https?:/.test(origin ?? ''))
  if (web.length < origins.length)
    throw new ToolError('The browser shows something that is no http or https page', { advice: 'Navigate to one.' })
  return [...new Set(web)]
}
