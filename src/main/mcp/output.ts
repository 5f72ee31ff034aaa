// A server's result as one of ours.
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client'
import type { Image } from '@shared/views'
import { startOf } from '../api/limits'
import { RESULT_LIMIT, type ToolOutput } from '../api/tool'
import { READABLE_IMAGES, readImage } from '../workspace/read/media'

const MAX_IMAGES = 8

type Part = string | Image

function partOf(block: ContentBlock): Part {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return `[Resource ${block.name}: ${block.uri}] ${block.description ?? ''}`.trim()
  if (block.type !== 'resource') return { mediaType: block.mimeType, base64: block.data }
  const { resource } = block
  if ('text' in resource) return `[Resource ${resource.uri}]\n${resource.text}`
  return { mediaType: resource.mimeType ?? 'application/octet-stream', base64: resource.blob }
}

/** As `read_file` would give it: a broken or huge image would make every later request fail. */
async function fitted({ base64 }: Image): Promise<Image | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'outrigger-image-'))
  try {
    const path = join(folder, 'image')
    const bytes = Buffer.from(base64, 'base64')
    await writeFile(path, bytes)
    const content = await readImage({ path, shown: 'image', kind: 'file', size: bytes.length }).catch(() => undefined)
    return content?.kind === 'image' ? content.image : undefined
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

export async function outputOf({ content, structuredContent, isError }: CallToolResult): Promise<ToolOutput> {
  const lines: string[] = []
  const images: Image[] = []
  for (const part of content.map(partOf)) {
    if (typeof part === 'string') {
      lines.push(part)
      continue
    }
    const isWanted = READABLE_IMAGES.includes(part.mediaType) && images.length < MAX_IMAGES
    const image = isWanted ? await fitted(part) : undefined
    if (image) images.push(image)
    lines.push(image ? `[Image ${images.length}]` : `[Left out: ${part.mediaType} content that cannot be passed on]`)
  }
  // A server that gives text as well repeats the data there.
  if (structuredContent !== undefined && !content.some(({ type }) => type === 'text'))
    lines.push(JSON.stringify(structuredContent))

  const text = lines.join('\n') || '(no output)'
  const [first] = images
  return {
    text,
    failed: isError,
    images: first && images,
    view: first ? { kind: 'image', ...first } : { kind: 'text', text: startOf(text, RESULT_LIMIT.bytes) },
  }
}
