import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool } from '../api/tool'
import { filePath } from './common'

export const movePath = defineTool({
  name: 'move_path',
  label: phrase('tool.move_path.label'),
  description: 'Moves or renames a file, a link or a folder. It never overwrites.',
  schema: z.object({ from: filePath, to: filePath.describe('The full new path') }),
  uses: ['write', 'removeFile', 'removeDir'],
  title: (paths) => phrase('tool.move_path', paths),
  needs: ({ from, to }) => [
    { kind: 'read', path: from, link: true },
    { kind: 'removeFile', path: from, link: true },
    { kind: 'write', path: to, link: true },
  ],

  async run({ from, to }, { files }) {
    const source = files.stat(from, { link: true }).shown
    const target = files.stat(to, { link: true }).shown
    return { text: `Moved ${source} to ${target}.`, ...(await files.move(from, to)) }
  },
})
