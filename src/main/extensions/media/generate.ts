import { phrase } from '@shared/i18n'
import { defineTool, ToolError, z, type Need } from '../../api'
import { group, HOW_TO_CONFIGURE, outputPath } from './common'
import { asReference, decode, open, save, targetAt } from './picture'

export const generateImage = defineTool({
  name: 'generate_image',
  label: phrase('tool.generate_image.label'),
  description: "Makes an image from a description, with the user's image model. Each call may cost money.",
  schema: z.object({
    prompt: z.string().trim().min(1),
    output_path: outputPath,
    reference_images: z.array(z.string().min(1)).max(8).optional().describe('Paths of images to edit or to follow'),
  }),
  group,
  uses: ['write', 'read', 'action'],
  title: ({ output_path }) => phrase('tool.generate_image', { path: output_path }),
  needs: ({ output_path, reference_images = [] }) => [
    { kind: 'write', path: output_path },
    ...reference_images.map((path): Need => ({ kind: 'read', path })),
  ],

  async run({ prompt, output_path, reference_images = [] }, context) {
    const { files, imageModel, signal } = context
    if (!imageModel) throw new ToolError('No image model is configured', { advice: HOW_TO_CONFIGURE })
    const target = targetAt(files, output_path)
    const references: Uint8Array[] = []
    for (const path of reference_images) references.push(await asReference(await open(files, path)))
    const sent = [...reference_images.map((path) => files.stat(path).shown), prompt]
    await context.require({ kind: 'action', text: [`→ ${imageModel.name}`, ...sent].join('\n') })
    const bytes = await imageModel.generate({ prompt, references }, signal)
    return save(files, target, await decode(bytes, `The answer of ${imageModel.name}`))
  },
})
