import { phrase } from '@shared/i18n'
import { defineTool, ToolError, z, type ToolContext } from '../../api'
import { group, HOW_TO_CONFIGURE, paths, readsAndWrites } from './common'
import { asReference, checkPixels, decode, loadSharp, open, save, targetAt, type Picture } from './picture'
import { backgroundOf, clearBackground } from './plain-background'

/** Lower than for the other tools, since this one holds every pixel in memory. */
const MAX_PIXELS = 50_000_000
const MASK_PROMPT =
  'Make a segmentation mask of this image: the main subject solid white, all else solid black. ' +
  'Keep the framing, position and outline of the subject exactly. Add nothing.'

/** The mask has one byte a pixel. Only the mask is the model's work, so the subject keeps its own pixels. */
async function maskOf(source: Picture, shown: string, context: ToolContext): Promise<Buffer> {
  const { imageModel, signal } = context
  if (!imageModel)
    throw new ToolError(`${shown} has no plain background, so removing it needs an image model`, {
      advice: HOW_TO_CONFIGURE,
    })
  await context.require({ kind: 'action', text: [`→ ${imageModel.name}`, shown, MASK_PROMPT].join('\n') })
  const bytes = await imageModel.generate({ prompt: MASK_PROMPT, references: [await asReference(source)] }, signal)
  const { image } = await decode(bytes, `The answer of ${imageModel.name}`)
  const mask = await image
    .flatten({ background: 'black' })
    .resize(source.width, source.height, { fit: 'fill' })
    .greyscale()
    // A model's black and white are never quite pure.
    .linear(1.25, -32)
    .raw()
    .toBuffer()
  if (!mask.includes(0) || !mask.includes(255))
    throw new ToolError(`${imageModel.name} found no subject in ${shown}`, {
      advice: 'Crop closer to it, or tell the user.',
    })
  return mask
}

export const removeBackground = defineTool({
  name: 'remove_background',
  label: phrase('tool.remove_background.label'),
  description: "Makes an image's background transparent. A plain one is removed locally, others need an image model.",
  schema: z.object(paths),
  group,
  uses: ['write', 'read', 'action'],
  title: ({ path }) => phrase('tool.remove_background', { path }),
  needs: readsAndWrites,

  async run({ path, output_path }, context) {
    const { files, signal } = context
    const target = targetAt(files, output_path)
    if (target.opaque) throw new ToolError('JPEG has no transparency', { advice: 'End output_path in .png or .webp.' })
    const { shown } = files.stat(path)
    const source = await open(files, path)
    const { width, height } = source
    checkPixels(shown, width, height, 1, MAX_PIXELS)
    const data = await source.image.clone().toColourspace('srgb').ensureAlpha().raw().toBuffer()
    const pixels = { data, width, height }
    const background = backgroundOf(pixels)
    if (!background) {
      const mask = await maskOf(source, shown, context)
      for (let pixel = 0; pixel < mask.length; pixel++)
        data[pixel * 4 + 3] = ((data[pixel * 4 + 3] ?? 0) * (mask[pixel] ?? 0)) / 255
    } else if (background !== 'transparent' && (await clearBackground(pixels, background, signal)) === 0) {
      throw new ToolError(`${shown} is all one colour, so nothing would be left`, {
        advice: 'Check that it is the right file.',
      })
    }
    const sharp = await loadSharp()
    const saved = await save(files, target, { ...source, image: sharp(data, { raw: { width, height, channels: 4 } }) })
    if (background !== 'transparent') return saved
    const text = `Nothing was removed: the border of ${shown} is already transparent. ${saved.text}`
    return { ...saved, text, summary: phrase('media.alreadyTransparent') }
  },
})
