// The servers of a project's `.mcp.json`, written out for someone who must decide whether to trust them.
import type { McpServerSettings } from '@shared/settings'
import type { OfferedServer } from '@shared/trust'
import { combine, type Value } from './layers'

const PLAIN = /^[\w@%+=:,./-]+$/
const UNSEEN = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu

/** Quotes show where a word ends, and escapes show the characters that would hide or reorder text. */
function quote(word: string): string {
  if (PLAIN.test(word)) return word
  return JSON.stringify(word).replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
}

const pairsOf = (values: Record<string, string> = {}, separator: string): string[] =>
  Object.entries(values).map(([name, value]) => quote(name) + separator + quote(value))

function describeServer(name: string, server: Partial<McpServerSettings>): OfferedServer {
  const { command, args = [], url, cwd, env, headers, disabled = false } = server
  const words = args.map(quote)
  // Without a command, the arguments go to the server of that name in other settings.
  const start: OfferedServer['details'][number] =
    command === undefined
      ? { kind: 'args', lines: words.length > 0 ? [words.join(' ')] : [] }
      : { kind: 'command', lines: [[quote(command), ...words].join(' ')] }
  const details: OfferedServer['details'] = [
    start,
    { kind: 'url', lines: url === undefined ? [] : [quote(url)] },
    { kind: 'cwd', lines: cwd === undefined ? [] : [quote(cwd)] },
    { kind: 'env', lines: pairsOf(env, '=') },
    { kind: 'headers', lines: pairsOf(headers, ': ') },
  ]
  return { name: quote(name), disabled, details: details.filter(({ lines }) => lines.length > 0) }
}

/** `values` are the validated ones that trust would load, so what is shown is what would run. */
export function describeServers(values: Value[]): OfferedServer[] {
  const servers = (combine(values).data.mcpServers ?? {}) as Record<string, Partial<McpServerSettings>>
  return Object.entries(servers).map(([name, server]) => describeServer(name, server))
}
