// Image files in and out, with the limits that every tool shares.
import { extname } from 'node:path'
import type { Sharp } from 'sharp'
import { messageOf } from '@shared/errors'
import { phrase } from '@shared/i18n'
import { ToolError, type Files, type ToolOutput } from '../../api'

const MAX_PIXELS = 100_000_000
/** Image models scale anything larger down themselves. */
const MAX_REFERENCE_EDGE = 2048

interface Format {
  encode(image: Sharp): Sharp
  opaque?: boolean
  animated?: boolean
}

const jpeg: Format = { encode: (image) => image.flatten({ background: 'white' }).jpeg({ quality: 90 }), opaque: true }
const tiff: Format = { encode: (image) => image.tiff({ compression: 'lzw' }) }
const FORMATS: Record<string, Format> = {
  '.png': { encode: (image) => image.png() },
  '.jpg': jpeg,
  '.jpeg': jpeg,
  '.webp': { encode: (image) => image.webp({ quality: 90 }), animated: true },
  '.avif': { encode: (image) => image.avif({ quality: 70, effort: 2 }) },
  '.gif': { encode: (image) => image.gif(), animated: true },
  '.tif': tiff,
  '.tiff': tiff,
}

export interface Target extends Format {
  path: string
  shown: string
}

/** A decoded image. Its sizes are those of one frame, turned as its EXIF orientation says. */
export interface Picture {
  image: Sharp
  width: number
  height: number
  /** How many of the file's frames `image` holds. */
  frames: number
  lostFrames: boolean
}

export const loadSharp = async () => (await import('sharp')).default

const causeOf = (error: unknown) => messageOf(error).split('\n', 1)[0]

export function checkPixels(name: string, width: number, height: number, frames = 1, limit = MAX_PIXELS): void {
  if (width * height * frames <= limit) return
  const size = `${width}x${height}${frames > 1 ? ` in ${frames} frames` : ''}`
  throw new ToolError(`${name} (${size}) is over the limit of ${limit / 1e6} million pixels`, {
    advice: 'Use a smaller size.',
  })
}

/** Called first, so that no work is done or paid for that could not be saved. */
export function targetAt(files: Files, path: string): Target {
  const { shown, kind } = files.stat(path)
  const format = FORMATS[extname(path).toLowerCase()]
  if (!format)
    throw new ToolError(`${shown} names no image format`, {
      advice: `End output_path in one of ${Object.keys(FORMATS).join(' ')}.`,
    })
  if (kind !== 'absent' && kind !== 'file')
    throw new ToolError(`${shown} is not a file`, { advice: 'Choose another output_path.' })
  return { ...format, path, shown }
}

/** An SVG that is decoded from bytes has no location, so it can refer to no other file. */
export async function decode(bytes: Uint8Array, name: string, animated = false): Promise<Picture> {
  const sharp = await loadSharp()
  try {
    const { autoOrient, pages = 1 } = await sharp(bytes, { limitInputPixels: false }).metadata()
    const frames = animated ? pages : 1
    checkPixels(name, autoOrient.width, autoOrient.height, frames)
    const image = sharp(bytes, { autoOrient: true, animated })
    // A crop reads only the rows that it needs, and would miss damage further down.
    await image.clone().resize(16, 16, { fit: 'fill' }).raw().toBuffer()
    return { image, ...autoOrient, frames, lostFrames: frames < pages }
  } catch (error) {
    if (error instanceof ToolError) throw error
    throw new ToolError(
      `${name} is damaged or is not a PNG, JPEG, WebP, AVIF, GIF, TIFF or SVG image (${causeOf(error)})`,
      { advice: 'Use another.' },
    )
  }
}

export const open = async (files: Files, path: string, animated?: boolean): Promise<Picture> =>
  decode(await files.bytes(path), files.stat(path).shown, animated)

/** Encodes the picture without the file's metadata, such as where a photograph was taken. */
export const asReference = ({ image }: Picture): Promise<Buffer> =>
  image
    .clone()
    .resize(MAX_REFERENCE_EDGE, MAX_REFERENCE_EDGE, { fit: 'inside', withoutEnlargement: true })
    .png()
    .toBuffer()

export async function save(files: Files, target: Target, { image, lostFrames }: Picture): Promise<ToolOutput> {
  const { hasAlpha } = await image.metadata()
  const { data, info } = await target
    .encode(image)
    .toBuffer({ resolveWithObject: true })
    .catch((error: unknown) => {
      throw new ToolError(`${target.shown} could not be made (${causeOf(error)})`, {
        advice: 'Try another format or size.',
      })
    })
  const { width, pageHeight: height = info.height } = info
  const changes = await files.put(target.path, data)
  const sentences = [
    changes.length > 0 ? `Wrote ${target.shown} (${width}x${height}).` : `${target.shown} already holds this image.`,
    target.opaque && hasAlpha && 'JPEG has no transparency, so transparent parts are white.',
    lostFrames && 'Only the first frame was used.',
  ]
  const seen = changes.flatMap(({ path, after }) => (after.kind === 'file' ? { path, hash: after.hash } : []))
  return { text: sentences.filter(Boolean).join(' '), summary: phrase('media.size', { width, height }), changes, seen }
}
