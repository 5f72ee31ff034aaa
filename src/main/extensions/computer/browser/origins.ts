import { ToolError, type Need } from '../../../api'

export const needOf = (origin: string, text = origin): Need => ({ kind: 'host', host: origin, text })

/** These hold nothing, or only what the page that made them put there. */
const DERIVED = /^($|about:(blank|srcdoc)|data:|blob:null|chrome-error:)/

/** The origins that must be allowed before the model sees anything of these addresses. */
export function originsOf(addresses: string[]): string[] {
  const origins = addresses.filter((address) => !DERIVED.test(address)).map((address) => URL.parse(address)?.origin)
  const web = origins.filter((origin): origin is string => /^https?:/.test(origin ?? ''))
  if (web.length < origins.length)
    throw new ToolError('The browser shows something that is no http or https page. Navigate to one.')
  return [...new Set(web)]
}
