import { z, type Need, type ToolGroup } from '../../api'

export const group: ToolGroup = {
  name: 'media',
  description: 'crop, resize, rotate and generate images, remove backgrounds',
}

export const outputPath = z.string().min(1).describe('Its extension picks the format: png, jpg, webp, avif, gif, tiff')
export const paths = { path: z.string().min(1), output_path: outputPath }

export const readsAndWrites = ({ path, output_path }: { path: string; output_path: string }): Need[] => [
  { kind: 'write', path: output_path },
  { kind: 'read', path },
]

export const HOW_TO_CONFIGURE =
  'Ask the user to set imageModel in settings.json to an image model of OpenAI or Google, as openai/ID or google/ID.'
