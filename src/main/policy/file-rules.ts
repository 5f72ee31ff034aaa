// The Read and Edit rules of Claude Code's settings, whose patterns are lines of a .gitignore file.
import { join } from 'node:path'
import ignore from 'ignore'
import type { FileRule } from '@shared/settings'
import { plain } from './sensitive'

/** Returns a test of whether one of these rules covers a real path. */
export function coveredBy(rules: FileRule[]): (realPath: string) => boolean {
  const tests = rules.map(({ folder, glob }) => {
    const start = plain(folder).replace(/\/?$/, '/')
    const patterns = ignore({ allowRelativePaths: true }).add(glob)
    return (path: string) => path.startsWith(start) && path !== start && patterns.ignores(path.slice(start.length))
  })
  return (realPath) => tests.some((test) => test(plain(realPath)))
}

/** A path that only a rule for all of the folder covers, since no pattern names it. */
export const anyFileIn = (folder: string): string => join(folder, '\uffff'.repeat(20))

/** The path that a rule spells out, such as `db` for `db/**`. Undefined if that takes a wildcard. */
export function pathNamedBy({ folder, glob }: FileRule): { path: string; isFolder: boolean } | undefined {
  const [, name = '', ending] = /^(?:\/?\*\*\/)?(.*?)(\/\*\*\/\*|\/\*{0,2})?$/s.exec(glob) ?? []
  return /[*?[\\]|^!/.test(name) ? undefined : { path: join(folder, name, '.'), isFolder: ending !== undefined }
}

/** The strictest rule for that path. What may not be read may not be replaced either. */
export function fileRuleFor(rules: FileRule[], isRead: boolean, realPath: string): FileRule | undefined {
  const fitting = rules.filter((rule) => (rule.access === 'read' || !isRead) && coveredBy([rule])(realPath))
  return fitting.find(({ verdict }) => verdict === 'deny') ?? fitting[0]
}
