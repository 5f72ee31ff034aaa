// Turns what the user pastes, drops or picks into attachments, or into mentions where those serve better.
import { ATTACHMENT_LIMIT, IMAGE_FIT } from '@shared/attachments'
import type { Attachment } from '@shared/conversation'
import { phrase, t, type Phrase } from '@shared/i18n'
import type { Image } from '@shared/views'
import { useApp } from '../state/app'
import { appendToUnsent, changeUnsent, getUnsent } from '../state/unsent'

const base64Of = (blob: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''))
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(blob)
  })

/** Redraws an image, which also drops a photo's location. Returns undefined if the file is not a readable image. */
async function fitImage(file: Blob): Promise<Image | undefined> {
  const bitmap = await createImageBitmap(file).catch(() => undefined)
  if (!bitmap) return undefined
  const scale = Math.min(1, IMAGE_FIT.edge / Math.max(bitmap.width, bitmap.height))
  const scaled = (edge: number) => Math.max(1, Math.round(edge * scale))
  const canvas = new OffscreenCanvas(scaled(bitmap.width), scaled(bitmap.height))
  const context = canvas.getContext('2d')
  if (!context) return undefined
  context.imageSmoothingQuality = 'high'
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height)
  bitmap.close()

  let blob = await canvas.convertToBlob({ type: 'image/png' })
  if (blob.size > IMAGE_FIT.pngBytes) {
    // JPEG would turn what is transparent black.
    context.globalCompositeOperation = 'destination-over'
    context.fillStyle = 'white'
    context.fillRect(0, 0, canvas.width, canvas.height)
    blob = await canvas.convertToBlob({ type: 'image/jpeg', quality: IMAGE_FIT.jpegQuality / 100 })
  }
  const base64 = await base64Of(blob)
  return base64.length <= ATTACHMENT_LIMIT.imageBase64Length ? { mediaType: blob.type, base64 } : undefined
}

/** A bigger file would crowd the model's context. It can read the parts that it needs. */
const MAX_INLINE_BYTES = 100_000
const LONG_PASTE = { lines: 20, length: 2000 }

export const countLines = (text: string): number => text.trimEnd().split('\n').length

export const isLongPaste = (text: string): boolean =>
  text.length > LONG_PASTE.length || countLines(text) > LONG_PASTE.lines

export const mentionOf = (path: string): string => (/\s/.test(path) ? `\`${path}\`` : path)

const tooLong = (name: string): Phrase =>
  phrase('composer.tooLong', { name, limit: ATTACHMENT_LIMIT.textLength.toLocaleString() })

/** Returns the reason if these attachments cannot be sent. */
export function problemWith(attachments: Attachment[]): Phrase | undefined {
  if (attachments.length > ATTACHMENT_LIMIT.count) return phrase('composer.tooMany', { limit: ATTACHMENT_LIMIT.count })
  const long = attachments.find((one) => one.kind === 'text' && one.text.length > ATTACHMENT_LIMIT.textLength)
  return long && tooLong(long.name)
}

function add(key: string, attachment: Attachment): Phrase | undefined {
  const attachments = [...getUnsent(key).attachments, attachment]
  const problem = problemWith(attachments)
  if (!problem) changeUnsent(key, { attachments })
  return problem
}

export const attachPaste = (key: string, text: string): Phrase | undefined =>
  add(key, { kind: 'text', name: t('composer.pasted'), text: text.replaceAll('\r\n', '\n') })

function fromRoot(path: string): string {
  const root = useApp.getState().overview?.project?.root
  if (!root || !path.startsWith(root) || !/[\\/]/.test(path.charAt(root.length))) return path
  const inner = path.slice(root.length + 1)
  return root.startsWith('/') ? inner : inner.replaceAll('\\', '/')
}

async function textOf(projectId: number, file: File, path: string): Promise<string | undefined> {
  // A folder cannot be read.
  const buffer = await file.arrayBuffer().catch(() => undefined)
  if (!buffer?.byteLength) return undefined
  const outcome = await window.outrigger.request('composer.decode', { projectId, path, bytes: new Uint8Array(buffer) })
  return outcome.ok ? outcome.value : undefined
}

/** Returns the reason if the file was refused. */
export async function attachFile(projectId: number, key: string, file: File): Promise<Phrase | undefined> {
  const path = window.outrigger.pathOf(file)
  const name = path ? fromRoot(path) : file.name
  const image = file.type.startsWith('image/') ? await fitImage(file) : undefined
  if (image) return add(key, { kind: 'image', name: file.name, ...image })

  // Without a path there is nothing to mention, so all that may fit is read: a character takes up to four bytes.
  const fits = file.size <= (path ? MAX_INLINE_BYTES : 4 * ATTACHMENT_LIMIT.textLength)
  const text = fits ? await textOf(projectId, file, path) : undefined
  // An editor's unsaved text may be far longer than the file.
  if (text !== undefined && (!path || text.length <= MAX_INLINE_BYTES)) return add(key, { kind: 'text', name, text })
  if (!path) return fits ? phrase('composer.unreadable', { name }) : tooLong(name)
  appendToUnsent(key, mentionOf(name))
}
