import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { counted, fitting } from '../api/limits'
import type { FoundFile, LeftOut, Search, SearchQuery } from '../api/search'
import { defineTool, type ToolOutput } from '../api/tool'
import { leftOutNotes, scopeOf } from './common'

const MAX_NAMED_FILES = 100

function linesOf({ path, lines, more }: FoundFile): string[] {
  const shown = lines.map(({ line, text, isMatch }) => `${line}${isMatch ? ':' : '-'} ${text}`)
  return [path, ...shown, ...(more ? ['[More matches in this file.]'] : []), '']
}

function noMatch({ query, regex, caseSensitive, glob }: SearchQuery, leftOut: LeftOut, notes: string[]): ToolOutput {
  if (leftOut.globTookNothing)
    notes.unshift(`No file matches the glob ${JSON.stringify(glob)}. Globs look like *.{ts,tsx} or src/**.`)
  const how = `${regex ? 'as a regex, line by line unless it has \\n or (?s)' : 'as literal text'}${caseSensitive ? ', case-sensitive' : ''}`
  return {
    text: [`No match for ${JSON.stringify(query)} (${how}).`, ...notes].join('\n'),
    summary: phrase('summary.noMatch'),
  }
}

async function find(search: Search, query: SearchQuery, context: number): Promise<ToolOutput> {
  const { files, more, leftOut, seen } = await search.lines(query, context)
  const notes = leftOutNotes(leftOut, query.includeIgnored, true)
  if (files.length === 0) return noMatch(query, leftOut, notes)
  const all = files.flatMap(linesOf)
  const shown = fitting(all)
  const isCut = more || shown.length < all.length
  if (isCut) notes.unshift('[There are more matches than these. Narrow the query, path or glob.]')
  const locations = files.flatMap(({ path, lines }) =>
    lines.filter(({ isMatch }) => isMatch).map(({ line, text }) => ({ path, line, text })),
  )
  return {
    text: [...shown, ...notes].join('\n'),
    summary: phrase(isCut || files.some((file) => file.more) ? 'summary.manyMatches' : 'summary.matches', {
      count: locations.length,
    }),
    view: { kind: 'locations', locations },
    seen,
  }
}

async function replaceAll(search: Search, query: SearchQuery, replacement: string): Promise<ToolOutput> {
  const { files, changes, leftOut, seen } = await search.replace(query, replacement)
  const notes = leftOutNotes(leftOut, query.includeIgnored, true)
  if (files.length === 0) return noMatch(query, leftOut, ['Nothing was changed.', ...notes])
  if (changes.length === 0)
    return { text: 'Every match already reads like that; nothing was changed.', summary: phrase('summary.unchanged') }
  const total = files.reduce((sum, { count }) => sum + count, 0)
  const named = files.slice(0, MAX_NAMED_FILES).map(({ path, count }) => `${path} (${count})`)
  if (files.length > named.length) named.push(`and ${files.length - named.length} more`)
  const text = [
    `Replaced ${counted(total, 'match', 'matches')} in ${counted(files.length, 'file')}:`,
    ...named,
    ...notes,
  ].join('\n')
  return { text, changes, seen }
}

export const searchInFiles = defineTool({
  name: 'search_in_files',
  label: phrase('tool.search_in_files.label'),
  description: 'Searches file contents, dotfiles included. With replace, changes every match in every file at once.',
  schema: z.object({
    query: z.string().min(1),
    regex: z.boolean().optional().describe('Default: literal text'),
    case_sensitive: z.boolean().optional().describe('Default: true'),
    path: z.string().optional().describe('A file or folder. Default: the project'),
    glob: z.string().optional().describe('Such as *.ts or src/**/*.{c,h}'),
    context: z.int().min(0).optional().describe('Lines around each match'),
    include_ignored: z.boolean().optional().describe('Also what .gitignore names'),
    replace: z.string().optional().describe('With regex, $1 is a group'),
  }),
  guidance: 'Find code with search_in_files before you read whole files.',
  aliases: { grep: { regex: true } },
  essential: true,
  uses: ['read', 'write'],
  title: ({ query, replace }) =>
    replace === undefined
      ? phrase('tool.search_in_files', { query })
      : phrase('tool.search_in_files.replace', { query, replacement: replace }),
  needs(args) {
    const { path } = scopeOf(args.path, args.glob)
    return [{ kind: 'read', path }, ...(args.replace === undefined ? [] : [{ kind: 'write', path } as const])]
  },

  run(args, { search }) {
    const { regex = false, case_sensitive: caseSensitive = true, include_ignored: includeIgnored = false } = args
    const query = { query: args.query, ...scopeOf(args.path, args.glob), regex, caseSensitive, includeIgnored }
    return args.replace === undefined ? find(search, query, args.context ?? 0) : replaceAll(search, query, args.replace)
  },
})
