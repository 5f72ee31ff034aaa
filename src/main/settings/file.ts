// A settings file: JSON with comments and trailing commas.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import {
  applyEdits,
  getNodeValue,
  modify,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser'
import { codeOf, messageOf, UsageError } from '@shared/errors'
import { removeFromJson } from './json-remove'

const MAX_BYTES = 1024 * 1024

export type Json = Record<string, unknown>

export interface SettingEdit {
  path: (string | number)[]
  /** Undefined removes the key. */
  value: unknown
}

export const isObject = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** With its BOM, if it has one. A missing file is an empty one. */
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
  // The second would silently replace the first, and any deny in it.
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
  // Through a link, as in a dotfiles repository, to the file itself.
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
    renameSync(temporary, target)
  } catch (error) {
    rmSync(temporary, { force: true })
    throw new UsageError('settings.unwritable', { file, cause: messageOf(error) })
  }
}
