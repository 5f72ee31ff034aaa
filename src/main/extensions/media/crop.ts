import { phrase } from '@shared/i18n'
import { defineTool, ToolError, z } from '../../api'
import { group, paths, readsAndWrites } from './common'
import { open, save, targetAt } from './picture'

export const cropImage = defineTool({
  name: 'crop_image',
  label: phrase('tool.crop_image.label'),
  description: 'Cuts a rectangle out of an image. In pixels, from the top left of the image as it is displayed.',
  schema: z.object({ ...paths, x: z.int().min(0), y: z.int().min(0), width: z.int().min(1), height: z.int().min(1) }),
  group,
  uses: ['write', 'read'],
  title: ({ path }) => phrase('tool.crop_image', { path }),
  needs: readsAndWrites,

  async run({ path, output_path, x, y, width, height }, { files }) {
    const target = targetAt(files, output_path)
    const source = await open(files, path, target.animated)
    if (x + width > source.width || y + height > source.height) {
      throw new ToolError(`The rectangle reaches outside the image, which is ${source.width}x${source.height}`, {
        advice: 'Choose one within it.',
      })
    }
    return save(files, target, { ...source, image: source.image.extract({ left: x, top: y, width, height }) })
  },
})
