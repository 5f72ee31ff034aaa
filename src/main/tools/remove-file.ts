import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool, ToolError } from '../api/tool'
import { filePath } from './common'

export const removeFile = defineTool({
  name: 'remove_file',
  label: phrase('tool.remove_file.label'),
  description: 'Removes a file, or a link but not its target.',
  schema: z.object({ path: filePath }),
  aliases: { delete_file: {} },
  uses: ['removeFile'],
  title: ({ path }) => phrase('tool.remove_file', { path }),
  needs: ({ path }) => [{ kind: 'removeFile', path, link: true }],

  async run({ path }, { files }) {
    const { kind, shown } = files.stat(path, { link: true })
    if (kind === 'folder') throw new ToolError(`${shown} is a folder`, { advice: 'Use remove_dir.' })
    return { text: `Removed ${kind === 'link' ? 'the link ' : ''}${shown}.`, changes: await files.remove(path) }
  },
})
