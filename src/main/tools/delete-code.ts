import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool } from '../api/tool'
import { editNeeds, editOutput, filePath, lineNumber } from './common'

export const deleteCode = defineTool({
  name: 'delete_code',
  label: phrase('tool.delete_code.label'),
  description: 'Deletes a range of lines, both ends included.',
  schema: z
    .object({ path: filePath, start_line: lineNumber, end_line: lineNumber })
    .refine((args) => args.start_line <= args.end_line, 'end_line is before start_line'),
  uses: ['write'],
  title: ({ path, start_line, end_line }) => phrase('tool.delete_code', { path, from: start_line, to: end_line }),
  needs: editNeeds,

  async run({ path, start_line: from, end_line: to }, { files }) {
    const { shown } = files.stat(path)
    const edited = await files.splice(path, { line: from, count: to - from + 1, content: '' })
    return editOutput(edited, shown, `Deleted lines ${from}-${to} of ${shown}. The lines after them have moved up.`)
  },
})
