// What a project brings of its own, and the digest that trust is given to.
import { createHash } from 'node:crypto'
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { verdicts, type McpServerSettings, type Settings, type Verdict } from '@shared/settings'
import type { OfferedServer } from '@shared/trust'
import { importsOf, installedHash, packageHash } from './extension-imports'
import { combine, keyOf, type Value } from './layers'

/** Code that the project could have Outrigger run. */
export const CODE_PLACES = ['.outrigger/extensions', '.mcp.json']
const MAX_HASHED_BYTES = 10 * 1024 * 1024

export const projectSettingsFile = (root: string): string => join(root, '.outrigger', 'settings.json')

/** A link to a folder is named, and not entered. So is `node_modules`, whose files are too many to show or to compare at each call. */
function filesAt(root: string, name: string): string[] {
  try {
    const stats = lstatSync(join(root, name), { throwIfNoEntry: false })
    if (!stats?.isDirectory()) return stats ? [name] : []
    if (name.endsWith('/node_modules')) return [`${name}/`]
    return readdirSync(join(root, name))
      .sort()
      .flatMap((inner) => filesAt(root, `${name}/${inner}`))
  } catch {
    // What cannot be reached cannot be loaded.
    return []
  }
}

const ownCodeOf = (root: string): string[] => CODE_PLACES.flatMap((name) => filesAt(root, name))

export const importedCodeOf = (root: string): string[] => importsOf(root, ownCodeOf(root))

/** The files of `CODE_PLACES`, and what they import from elsewhere. */
export function codeFilesOf(root: string): string[] {
  const files = ownCodeOf(root)
  return [...files, ...importsOf(root, files)]
}

export function contentOf(path: string): Buffer | string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return ''
    if (stats.isDirectory()) return readlinkSync(path)
    return stats.isFile() && stats.size <= MAX_HASHED_BYTES ? readFileSync(path) : `${stats.size} ${stats.ctimeMs}`
  } catch {
    return ''
  }
}

const sha256 = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex')

/** Hashes the values and not the file's text, so that a comment or a new line end does not ask again. */
export function digestOf(root: string, values: Value[], files: string[]): string {
  const settings = values.map(({ path, value }) => JSON.stringify([path, value])).sort()
  function hashOf(name: string): string {
    const path = resolve(root, name)
    if (name.endsWith('/node_modules/')) return installedHash(path)
    return name.endsWith('/') ? packageHash(path) : sha256(contentOf(path))
  }
  return sha256(JSON.stringify([settings, files.map((name) => [name, hashOf(name)])]))
}

/**
 * The allow rules of Claude Code's files are a second part of the digest. That program adds to them all day, which
 * must not cost the trust in everything else. What is excepted from them counts too.
 */
export function withRules(digest: string, rules: Record<Verdict, string[]>[]): string {
  if (rules.every(({ allow }) => allow.length === 0)) return digest
  const lists = verdicts.map((verdict) => rules.flatMap((lists) => lists[verdict]).sort())
  return `${digest}+${sha256(JSON.stringify(lists))}`
}

export const withoutRules = (digest?: string): string | undefined => digest?.split('+', 1)[0]

// Which settings a project may give, with trust and without.

/** A setting that can only take rights away applies without trust. */
export const onlyRestricts = (item: Value): boolean =>
  ['commands.deny', 'secretFiles'].includes(keyOf(item)) ||
  (item.value === 'deny' && ['permissions', 'tools'].includes(item.path[0] ?? ''))

const strictnessOf = (value: unknown): number =>
  verdicts.findIndex((verdict) => verdict === (value === true ? 'allow' : value === false ? 'ask' : value))

const USER_ONLY_SECTIONS = [
  'providers',
  'imageModel',
  'webSearch',
  'browser',
  'computer',
  'editor',
  'locale',
  'additionalDirectories',
  'allowSecretFiles',
  'disabledSources',
  'undo',
  'maxCost',
]

/** What reaches beyond the project is the user's to grant, whatever they trust. */
export function isRefusedToProjects({ path, value }: Value, own: Settings): boolean {
  const [section, name = '', field] = path
  const loosens = (usersValue: unknown): boolean => strictnessOf(value) < strictnessOf(usersValue)
  if (USER_ONLY_SECTIONS.includes(section ?? '')) return true
  if (section === 'sandbox') return name !== 'mode' || (value === 'off' && own.sandbox.mode !== 'off')
  if (section === 'permissions') return name.startsWith('global') && loosens(Reflect.get(own.permissions, name))
  return section === 'tools' && field === 'outsideWorkspace' && loosens(own.tools[name]?.outsideWorkspace ?? 'ask')
}

// The servers of a project's `.mcp.json`, written out for someone who must decide whether to trust them.

const PLAIN = /^[\w@%+=:,./•-]+$/
const INVISIBLE = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu

/** Quotes show where a word ends, and escapes show the characters that would hide or reorder text. */
export function quote(word: string): string {
  if (PLAIN.test(word)) return word
  return JSON.stringify(word).replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)
}

const pairsOf = (values: Record<string, string> = {}, separator: string): string[] =>
  Object.entries(values).map(([name, value]) => quote(name) + separator + quote(value))

export function describeServer(name: string, server: Partial<McpServerSettings>): OfferedServer {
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
