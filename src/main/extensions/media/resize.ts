import { phrase } from '@shared/i18n'
import { defineTool, ToolError, z } from '../../api'
import { group, paths, readsAndWrites } from './common'
import { checkPixels, open, save, targetAt } from './picture'

export const resizeImage = defineTool({
  name: 'resize_image',
  label: phrase('tool.resize_image.label'),
  description: 'Scales an image. Give width or height to keep its proportions, or both to stretch it to that size.',
  schema: z.object({ ...paths, width: z.int().min(1).optional(), height: z.int().min(1).optional() }),
  group,
  uses: ['write', 'read'],
  title: ({ path }) => phrase('tool.resize_image', { path }),
  needs: readsAndWrites,

  async run({ path, output_path, width, height }, { files }) {
    if (!width && !height) throw new ToolError('No size was given', { advice: 'Give width, height or both.' })
    const target = targetAt(files, output_path)
    const source = await open(files, path, target.animated)
    const scale = width ? width / source.width : (height ?? source.height) / source.height
    const scaled = (edge: number) => Math.max(1, Math.round(edge * scale))
    const size = { width: width ?? scaled(source.width), height: height ?? scaled(source.height) }
    checkPixels('The result', size.width, size.height, source.frames)
    return save(files, target, { ...source, image: source.image.resize({ ...size, fit: 'fill' }) })
  },
})
