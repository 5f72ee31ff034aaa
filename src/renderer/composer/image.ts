import { ATTACHMENT_LIMIT } from '@shared/attachments'
import type { Image } from '@shared/views'

/** Hosted models scale anything larger down themselves. */
const MAX_EDGE = 1568
const MAX_PNG_BYTES = 1024 * 1024

const base64Of = (blob: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,/, ''))
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(blob)
  })

/** Drawn afresh, which also leaves a photo's location behind. Undefined if it cannot be read as an image. */
export async function fitImage(file: Blob): Promise<Image | undefined> {
  const bitmap = await createImageBitmap(file).catch(() => undefined)
  if (!bitmap) return undefined
  const scale = Math.min(1, MAX_EDGE / Math.max(bitmap.width, bitmap.height))
  const scaled = (edge: number) => Math.max(1, Math.round(edge * scale))
  const canvas = new OffscreenCanvas(scaled(bitmap.width), scaled(bitmap.height))
  const context = canvas.getContext('2d')
  if (!context) return undefined
  context.imageSmoothingQuality = 'high'
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height)
  bitmap.close()

  let blob = await canvas.convertToBlob({ type: 'image/png' })
  if (blob.size > MAX_PNG_BYTES) {
    // JPEG would turn what is transparent black.
    context.globalCompositeOperation = 'destination-over'
    context.fillStyle = 'white'
    context.fillRect(0, 0, canvas.width, canvas.height)
    blob = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 })
  }
  const base64 = await base64Of(blob)
  return base64.length <= ATTACHMENT_LIMIT.imageBase64Length ? { mediaType: blob.type, base64 } : undefined
}
