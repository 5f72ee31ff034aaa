// A settings file: JSON with comments and trailing commas.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser'
import { codeOf, messageOf, UsageError } from '@shared/errors'
import { renameFile } from '../base/rename'

const MAX_BYTES = 1024 * 1024

export type Json = Record<string, unknown>

export interface SettingEdit {
  path: (string | number)[]
  /** Undefined removes the key. */
  value: unknown
}

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

/** Anything but an object counts as an empty one. */
export const mapValues = (object: unknown, change: (value: unknown, key: string) => unknown): Json =>
  Object.fromEntries(Object.entries(isObject(object) ? object : {}).map(([key, value]) => [key, change(value, key)]))

/** The text keeps its BOM, if it has one. A missing file is an empty one. */
function readText(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false })
    if (!stats) return ''
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('not a file of at most 1 MB')
    return new TextDecoder('utf-8', { ignoreBOM: true, fatal: true }).decode(readFileSync(file))
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return ''
    throw new UsageError('settings.unreadable', { file, cause: messageOf(error) })
  }
}

function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : []
  const seen = new Set<unknown>()
  return keys.find(({ value }) => seen.size === seen.add(value).size) ?? children.map(repeatedKey).find(Boolean)
}

function parse(file: string, text: string): Json {
  const errors: ParseError[] = []
  const tree = parseTree(text.replace(/^\ufeff/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true })
  const lineOf = ({ offset }: { offset: number }): number => text.slice(0, offset).split(/\r\n?|\n/).length
  const [error] = errors
  if (error) {
    const line = lineOf(error)
    const cause = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    throw new UsageError('settings.syntax', { file, line, cause })
  }
  // A repeated key would silently replace the first, and any deny in it.
  const repeated = tree && repeatedKey(tree)
  if (repeated)
    throw new UsageError('settings.repeatedKey', { file, key: String(repeated.value), line: lineOf(repeated) })
  const value: unknown = tree ? getNodeValue(tree) : {}
  if (!isObject(value)) throw new UsageError('settings.notAnObject', { file })
  return value
}

/** Throws a `UsageError` that names the line of a syntax error. */
export const readSettingsFile = (file: string): Json => parse(file, readText(file))

/** Keeps comments, unknown keys and the file's own style. A file that does not parse is never overwritten. */
export function editSettingsFile(file: string, edits: SettingEdit[]): void {
  const original = readText(file)
  parse(file, original)
  const bom = original.startsWith('\ufeff') ? '\ufeff' : ''
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? '  '
  const formattingOptions = {
    insertSpaces: !indent.startsWith('\t'),
    tabSize: indent.startsWith('\t') ? 4 : indent.length,
    insertFinalNewline: true,
  }
  // A link, as into a dotfiles repository, is followed, so that the rename does not replace it.
  const target = existsSync(file) ? realpathSync(file) : file
  const temporary = `${target}.${randomUUID()}.tmp`
  try {
    const text = edits.reduce(
      (soFar, { path, value }) =>
        value === undefined
          ? removeFromJson(soFar, path)
          : applyEdits(soFar, modify(soFar, path, value, { formattingOptions })),
      original.slice(bom.length),
    )
    parse(file, text)
    writeFileSync(temporary, bom + text, {
      flush: true,
      mode: statSync(target, { throwIfNoEntry: false })?.mode ?? 0o600,
    })
    renameFile(temporary, target)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw new UsageError('settings.unwritable', { file, cause: messageOf(error) })
  }
}

// jsonc-parser's own removal takes the neighbours' comments along, and can break a list on one line or a trailing comma.

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true)
  scanner.setPosition(offset + length)
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** Leaves neither an empty line nor a double space. */
function cut(text: string, start: number, end: number): string {
  const before = text.slice(0, start)
  const after = text.slice(end)
  const trimmed = before.replace(/[ \t]+$/, '')
  const restOfLine = /^[ \t]*\r?\n/.exec(after)?.[0]
  if (!trimmed.endsWith('\n')) return /[[{]$/.test(before) ? before + after.replace(/^ +/, '') : trimmed + after
  return restOfLine ? trimmed + after.slice(restOfLine.length) : before + after.replace(/^ +/, '')
}

/** Takes one key or item, and its comma, out of JSON with comments. A missing one changes nothing. */
export function removeFromJson(text: string, path: (string | number)[]): string {
  const tree = parseTree(text, [], { allowTrailingComma: true })
  const value = tree && findNodeAtLocation(tree, path)
  if (!value) return text
  const node = value.parent?.type === 'property' ? value.parent : value
  const end = node.offset + node.length
  const without = (source: string, index: number): string => source.slice(0, index) + source.slice(index + 1)

  const own = commaAfter(text, node)
  if (own !== undefined) return cut(without(text, own), node.offset, end)
  const siblings = node.parent?.children ?? []
  const previous = siblings[siblings.indexOf(node) - 1]
  const earlier = previous && commaAfter(text, previous)
  const rest = cut(text, node.offset, end)
  return earlier === undefined ? rest : without(rest, earlier)
}
