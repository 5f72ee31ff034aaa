import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { CONTENT_LIMIT, fitting } from '../api/limits'
import { defineTool } from '../api/tool'
import { leftOutNotes, readNeeds, scopeOf } from './common'

const MAX_PATHS = 1000

export const findFiles = defineTool({
  name: 'find_files',
  label: phrase('tool.find_files.label'),
  description: 'Finds files by a glob, dotfiles included.',
  schema: z.object({
    pattern: z.string().min(1).describe('Such as src/**/*.ts. Without a slash it matches names at any depth'),
    path: z.string().optional().describe('A folder. Default: the project'),
    include_ignored: z.boolean().optional().describe('Also what .gitignore names'),
  }),
  aliases: { find: {}, glob: {} },
  uses: ['read'],
  title: ({ pattern }) => phrase('tool.find_files', { pattern }),
  needs: ({ path, pattern }) => readNeeds(scopeOf(path, pattern)),

  async run({ pattern, path, include_ignored: includeIgnored = false }, { search }) {
    const scope = scopeOf(path, pattern)
    const { paths, leftOut } = await search.paths({ ...scope, includeIgnored })
    const notes = leftOutNotes(leftOut, includeIgnored, false)
    if (paths.length === 0) {
      const none = `No file under ${scope.path} matches ${JSON.stringify(pattern)}. To find a folder, end the pattern with /**.`
      return { text: [none, ...notes].join('\n'), summary: phrase('summary.noMatch') }
    }
    const shown = fitting(paths, { ...CONTENT_LIMIT, lines: MAX_PATHS })
    if (shown.length < paths.length)
      notes.unshift(`[${shown.length} of ${paths.length} files. Narrow the pattern or the path.]`)
    return {
      text: [...shown, ...notes].join('\n'),
      summary: phrase('summary.files', { count: paths.length }),
      view: { kind: 'locations', locations: shown.map((found) => ({ path: found })) },
    }
  },
})
