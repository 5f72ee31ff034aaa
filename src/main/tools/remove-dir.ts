import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { counted } from '../api/limits'
import { defineTool, ToolError } from '../api/tool'
import { filePath } from './common'

export const removeDir = defineTool({
  name: 'remove_dir',
  label: phrase('tool.remove_dir.label'),
  description: 'Removes an empty folder, or with recursive a folder and all that it holds.',
  schema: z.object({ path: filePath, recursive: z.boolean().optional() }),
  uses: ['removeDir'],
  title: ({ path }) => phrase('tool.remove_dir', { path }),
  needs: ({ path, recursive }) => [{ kind: 'removeDir', path, link: true, recursive }],

  async run({ path, recursive }, { files }) {
    const { kind, shown } = files.stat(path, { link: true })
    if (kind === 'file' || kind === 'link')
      throw new ToolError(`${shown} is a ${kind}, not a folder`, { advice: 'Use remove_file.' })
    if (kind === 'folder' && !recursive && !files.isEmptyFolder(path)) {
      throw new ToolError(`${shown} is not empty`, {
        advice: 'To remove it with all that it holds, set "recursive": true.',
      })
    }
    const changes = await files.remove(path)
    const count = changes.filter(({ before }) => before.kind !== 'folder').length
    return {
      text: `Removed ${shown}/ (${counted(count, 'file')}).`,
      changes,
      summary: phrase('summary.files', { count }),
    }
  },
})
