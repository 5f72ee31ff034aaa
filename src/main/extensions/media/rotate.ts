import { phrase } from '@shared/i18n'
import { defineTool, z } from '../../api'
import { group, paths, readsAndWrites } from './common'
import { checkPixels, open, save, targetAt } from './picture'

export const rotateImage = defineTool({
  name: 'rotate_image',
  label: phrase('tool.rotate_image.label'),
  description: 'Turns an image. The canvas grows to hold it, and new corners are transparent.',
  schema: z.object({ ...paths, angle: z.number().describe('Degrees clockwise; negative turns the other way') }),
  group,
  uses: ['write', 'read'],
  title: ({ path, angle }) => phrase('tool.rotate_image', { path, angle }),
  needs: readsAndWrites,

  async run({ path, output_path, angle }, { files }) {
    const target = targetAt(files, output_path)
    const source = await open(files, path)
    const radians = ((angle % 360) * Math.PI) / 180
    const span = (along: number, across: number) =>
      Math.round(Math.abs(along * Math.cos(radians)) + Math.abs(across * Math.sin(radians)))
    checkPixels('The result', span(source.width, source.height), span(source.height, source.width))
    const background = target.opaque ? 'white' : 'transparent'
    return save(files, target, { ...source, image: source.image.rotate(angle % 360, { background }) })
  },
})
