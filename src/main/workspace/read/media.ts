import { readFile } from 'node:fs/promises'
import { messageOf } from '@shared/errors'
import type { Image } from '@shared/views'
import { FILE_LIMIT, type FileContent, type PathInfo } from '../../api/files'
import { formatSize } from '../../api/limits'
import { ToolError } from '../../api/tool'
import type { Blobs } from '../write/blobs'

/** Hosted models scale anything larger down themselves. */
const MAX_IMAGE_EDGE = 1568
const MAX_PNG_BYTES = 1024 * 1024
const MAX_PDF_BYTES = 100 * 1024 * 1024

export const READABLE_IMAGES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp', 'image/tiff', 'image/avif']

const unreadable = ({ shown }: PathInfo, kind: string, error: unknown): ToolError =>
  new ToolError(`${shown} could not be read as ${kind} (${messageOf(error)}). Tell the user if you need it.`)

/** With `keepAlpha`, a large image goes as WebP, which not every model server takes. */
export async function readImage(
  info: PathInfo,
  { input = info.path, keepAlpha }: { input?: string | Buffer; keepAlpha?: boolean } = {},
): Promise<FileContent> {
  const { default: sharp } = await import('sharp')
  // Its cache goes by file name, and would show an image as it was before an edit.
  sharp.cache(false)
  try {
    const source = sharp(input, { autoOrient: true })
    const { width, height } = (await source.metadata()).autoOrient
    const fitted = source.resize(MAX_IMAGE_EDGE, MAX_IMAGE_EDGE, { fit: 'inside', withoutEnlargement: true })
    const png = await fitted.clone().png().toBuffer()
    const isSmall = png.length <= MAX_PNG_BYTES
    const lossy = keepAlpha ? fitted.webp() : fitted.flatten({ background: 'white' }).jpeg()
    const bytes = isSmall ? png : await lossy.toBuffer()
    const image = {
      mediaType: isSmall ? 'image/png' : keepAlpha ? 'image/webp' : 'image/jpeg',
      base64: bytes.toString('base64'),
    }
    return { kind: 'image', image, width, height, scaled: Math.max(width, height) > MAX_IMAGE_EDGE }
  } catch (error) {
    throw unreadable(info, 'an image', error)
  }
}

/** The text of each page. */
export async function readPdf(info: PathInfo, bytes: () => Promise<Buffer>): Promise<string[]> {
  if (info.size > MAX_PDF_BYTES) {
    throw new ToolError(
      `${info.shown} is over the limit of ${formatSize(MAX_PDF_BYTES)} for PDFs. Use a command to extract its text.`,
    )
  }
  const { extractText, getDocumentProxy } = await import('unpdf')
  try {
    // Its warnings would go to stdout, which belongs to the answer.
    const pdf = await getDocumentProxy(new Uint8Array(await bytes()), { verbosity: 0 })
    return (await extractText(pdf).finally(() => pdf.loadingTask.destroy())).text
  } catch (error) {
    throw unreadable(info, 'a PDF', error)
  }
}

/** A stored version, for people to look at. Undefined unless it is an image. */
export async function storedImage(blobs: Blobs, hash: string): Promise<Image | undefined> {
  const size = blobs.sizeOf(hash)
  if (size === undefined || size > FILE_LIMIT.readBytes) return undefined
  const path = blobs.pathOf(hash)
  // From bytes, an SVG has no location, so it can refer to no other file.
  const content = await readFile(path)
    .then((input) => readImage({ path, shown: hash, kind: 'file', size }, { input, keepAlpha: true }))
    .catch(() => undefined)
  return content?.kind === 'image' ? content.image : undefined
}
