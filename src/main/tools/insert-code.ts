import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { counted } from '../api/limits'
import { defineTool, ToolError } from '../api/tool'
import { editNeeds, editOutput, filePath, lineNumber } from './common'

export const insertCode = defineTool({
  name: 'insert_code',
  label: phrase('tool.insert_code.label'),
  description: 'Inserts whole lines before a line. The last line + 1 appends.',
  schema: z.object({ path: filePath, line: lineNumber, content: z.string() }),
  guidance:
    'Line numbers in an edit mean the file as you last saw it, plus your own edits since, even in the same reply.',
  uses: ['write'],
  title: ({ path, line }) => phrase('tool.insert_code', { path, line }),
  needs: editNeeds,

  async run({ path, line, content }, { files, text }) {
    const { shown } = files.stat(path)
    const lines = content || '\n'
    const edited = await files.edit(path, 'lines', (document) => {
      const total = text.lines(document.text).length
      if (line <= total + 1) return text.spliceLines(document, line, 0, lines)
      throw new ToolError(`line is ${line}, but ${shown} has ${counted(total, 'line')}. To append, use ${total + 1}.`)
    })
    return editOutput(
      edited,
      shown,
      `Inserted ${counted(text.lines(lines).length, 'line')} at line ${line} of ${shown}.`,
    )
  },
})
