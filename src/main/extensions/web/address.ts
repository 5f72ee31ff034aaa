// Which addresses may be fetched, and what must be allowed for each. Nothing here touches the network.
import ipaddr from 'ipaddr.js'
import type { Need } from '../../api'

export function webAddress(text: string, base?: URL): URL | undefined {
  const url = URL.parse(text, base?.href)
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined
}

/** The IP address that stands in place of a name. `URL` has already put it in its usual form. */
export function literalOf({ hostname }: URL): string | undefined {
  const bare = hostname.replace(/^\[|\]$/g, '')
  return ipaddr.isValid(bare) ? bare : undefined
}

/** Anything but an ordinary address of the internet. */
export function isPrivate(text: string): boolean {
  const address = ipaddr.process(text)
  const bytes = address.toByteArray()
  // NAT64 leads to the IPv4 address in the last four bytes.
  if (address.kind() === 'ipv6' && address.match(ipaddr.parseCIDR('64:ff9b::/96'))) {
    return isPrivate(bytes.slice(12).join('.'))
  }
  const isAssigned = address.kind() === 'ipv4' || address.match(ipaddr.parseCIDR('2000::/3'))
  return !isAssigned || address.range() !== 'unicast'
}

export const isLoopback = (text: string): boolean => ipaddr.process(text).range() === 'loopback'

/** The private ones among these addresses, as a need names them. */
export const privateAmong = (addresses: string[]): string | undefined =>
  [...new Set(addresses)].filter(isPrivate).sort().join(', ') || undefined

/** `resolved` are the addresses of its name, once they are known. */
export function needOf(url: URL, resolved: string[] = []): Need & { kind: 'host' } {
  const literal = literalOf(url)
  return { kind: 'host', host: url.host, text: url.href, privateAddress: privateAmong(literal ? [literal] : resolved) }
}
