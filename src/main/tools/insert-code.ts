import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { counted } from '../api/limits'
import { defineTool } from '../api/tool'
import { editNeeds, editOutput, filePath, lineNumber } from './common'

export const insertCode = defineTool({
  name: 'insert_code',
  label: phrase('tool.insert_code.label'),
  description: 'Inserts whole lines before a line. The last line + 1 appends.',
  schema: z.object({ path: filePath, line: lineNumber, content: z.string() }),
  guidance:
    'Line numbers in an edit mean the file as you last saw it, plus the edits of your earlier replies. Calls in one reply do not shift each other.',
  uses: ['write'],
  title: ({ path, line }) => phrase('tool.insert_code', { path, line }),
  needs: editNeeds,

  async run({ path, line, content }, { files, text }) {
    const { shown } = files.stat(path)
    const lines = content || '\n'
    const edited = await files.splice(path, { line, count: 0, content: lines })
    return editOutput(
      edited,
      shown,
      `Inserted ${counted(text.lines(lines).length, 'line')} at line ${line} of ${shown}.`,
    )
  },
})
