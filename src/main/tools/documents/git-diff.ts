import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { counted, fitting, withheldNotes } from '../../api/limits'
import { defineTool } from '../../api/tool'
import { documentsGroup, lineNumber, readNeeds } from '../common'

const LONGEST_LINE = 2000

export const gitDiff = defineTool({
  name: 'git_diff',
  label: phrase('tool.git_diff.label'),
  description: 'Shows all uncommitted changes: staged, unstaged and untracked.',
  schema: z.object({
    base: z.string().trim().optional().describe('A branch: adds what was committed since it'),
    path: z.string().optional(),
    start_line: lineNumber.optional().describe('Of the diff'),
  }),
  group: documentsGroup,
  uses: ['read'],
  title: ({ base }) => (base ? phrase('tool.git_diff.base', { base }) : phrase('tool.git_diff')),
  needs: readNeeds,
  async run({ base, path, start_line: from = 1 }, { search }) {
    const { diff, paths, withheld } = await search.gitDiff(path || '.', base || undefined)
    const all = diff ? diff.replace(/\n$/, '').split(/\r?\n/) : []
    const lines = fitting(
      all.slice(from - 1).map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)} […]` : line)),
    )
    const next = from + lines.length
    const notes = [
      lines.length === 0 && (all.length === 0 ? 'There are no changes.' : `The diff has only ${all.length} lines.`),
      next <= all.length &&
        `[The diff has ${all.length} lines in ${counted(paths.length, 'file')}. Go on with start_line ${next}.]`,
      ...withheldNotes(withheld),
    ]
    return {
      text: [...lines, ...notes.filter(Boolean)].join('\n'),
      summary: phrase('summary.files', { count: paths.length }),
      view: { kind: 'code', path: 'changes.diff', startLine: from, text: lines.join('\n') },
    }
  },
})
