// Wording and schemas that several tools share.
import { z } from 'zod'
import { phrase } from '@shared/i18n'
import type { Edited } from '../api/files'
import type { LeftOut } from '../api/search'
import type { Need, ToolGroup, ToolOutput } from '../api/tool'

export const filePath = z.string().min(1)
export const lineNumber = z.int().min(1)

/** A call without a path needs to read the whole project. */
export const readNeeds = ({ path }: { path?: string }): Need[] => [{ kind: 'read', path: path || '.' }]

/** A glob that starts at `~` says where to look, unless `path` does. It is split so that the folder is judged. */
export function scopeOf(path: string | undefined, glob: string | undefined): { path: string; glob?: string } {
  const [, folder, rest] = /^(~(?:\/[^/*?[{]+)*)\/(.*)$/s.exec(glob ?? '') ?? []
  if (folder === undefined || (path && path !== '.')) return { path: path || '.', glob }
  return { path: folder, glob: `./${rest}` }
}

export const editNeeds = ({ path }: { path: string }): Need[] => [
  { kind: 'read', path },
  { kind: 'write', path },
]

export function editOutput({ changes, seen, merged, placeholder }: Edited, path: string, done: string): ToolOutput {
  if (changes.length === 0)
    return { text: `${path} already reads like that; nothing was changed.`, summary: phrase('summary.unchanged') }
  const note = merged ? ' It also has changes that you have not seen, and they were kept.' : ''
  const warning = placeholder
    ? ` ${JSON.stringify(placeholder)} was saved as it is. If it is a placeholder for other text, write that text out.`
    : ''
  return { text: done + note + warning, changes, seen }
}

/** What a search did not look at, so that nothing that exists seems absent. */
export function leftOutNotes({ unreadable }: LeftOut, includeIgnored: boolean, readsContent: boolean): string[] {
  const skipped = [
    ...(includeIgnored ? [] : ['what .gitignore names (set include_ignored to add it)']),
    // Whether a secret matches is not said, since a series of regexes could spell it out from that.
    ...(readsContent ? ['binary files', 'secret or denied files'] : []),
    'links',
    '.git',
  ]
  return [
    `[Not searched: ${skipped.join(', ')}.]`,
    ...(unreadable.length > 0
      ? [`[Skipped: ${unreadable.slice(0, 10).join('; ').slice(0, 600)}${unreadable.length > 10 ? '; and more' : ''}]`]
      : []),
  ]
}

export const memoryGroup: ToolGroup = {
  name: 'memory',
  description: 'wake, forget, zoom and compress notes; read an earlier conversation',
}

export const documentsGroup: ToolGroup = {
  name: 'documents',
  description: 'write a design, plan or review; record progress; git_diff',
  isLoaded: ({ mode }) => ['design', 'plan', 'review'].includes(mode),
}

export const languageGroup: ToolGroup = { name: 'language', description: 'get_diagnostics, rename_symbol' }
