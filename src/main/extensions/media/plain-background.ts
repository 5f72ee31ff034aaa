// Clears a background of one colour: what has that colour and is connected to the border.
import { setImmediate } from 'node:timers/promises'

/** An image's raw data, with four bytes for each pixel. */
export interface Pixels {
  data: Buffer
  width: number
  height: number
}

type Colour = [number, number, number]

/** The distance in RGB that still counts as the same colour. It covers JPEG noise. */
const TOLERANCE = 20
/** A subject may touch the border, but not fill it. */
const PLAIN_SHARE = 0.7
/** How many pixels deep an edge may be mixed with the background. */
const EDGE = 2
/** After this many pixels the window and Stop get their turn. */
const SLICE = 1 << 16

const CHANNELS = [0, 1, 2] as const

const alphaAt = (data: Buffer, pixel: number) => data[pixel * 4 + 3] ?? 0

function distance(data: Buffer, pixel: number, colour: Colour): number {
  const red = (data[pixel * 4] ?? 0) - colour[0]
  const green = (data[pixel * 4 + 1] ?? 0) - colour[1]
  const blue = (data[pixel * 4 + 2] ?? 0) - colour[2]
  return Math.sqrt(red * red + green * green + blue * blue)
}

function borderOf({ width, height }: Pixels): number[] {
  const border: number[] = []
  for (let x = 0; x < width; x++) border.push(x, (height - 1) * width + x)
  for (let y = 0; y < height; y++) border.push(y * width, (y + 1) * width - 1)
  return border
}

/** Returns undefined when the border has no single colour, as in a photograph. */
export function backgroundOf(pixels: Pixels): Colour | 'transparent' | undefined {
  const { data } = pixels
  const border = borderOf(pixels)
  const visible = border.filter((pixel) => alphaAt(data, pixel) > 0)
  if (visible.length <= border.length * (1 - PLAIN_SHARE)) return 'transparent'
  const median = (channel: number) =>
    Uint8Array.from(visible, (pixel) => data[pixel * 4 + channel] ?? 0).sort()[visible.length >> 1] ?? 0
  const colour: Colour = [median(0), median(1), median(2)]
  const alike = visible.filter((pixel) => distance(data, pixel, colour) <= TOLERANCE)
  return alike.length >= visible.length * PLAIN_SHARE ? colour : undefined
}

const BACKGROUND = 1
const RIM = 2

/** Marks the background, and the pixels of the subject that touch it. */
async function flood(pixels: Pixels, colour: Colour, signal: AbortSignal) {
  const { data, width, height } = pixels
  const marks = new Uint8Array(width * height)
  const queue = new Uint32Array(width * height)
  const rim: number[] = []
  let end = 0
  const visit = (pixel: number) => {
    if (marks[pixel] !== 0) return
    const isBackground = alphaAt(data, pixel) === 0 || distance(data, pixel, colour) <= TOLERANCE
    marks[pixel] = isBackground ? BACKGROUND : RIM
    if (isBackground) queue[end++] = pixel
    else rim.push(pixel)
  }
  borderOf(pixels).forEach(visit)
  for (let next = 0; next < end; next++) {
    const pixel = queue[next] ?? 0
    data[pixel * 4 + 3] = 0
    if (pixel % width > 0) visit(pixel - 1)
    if (pixel % width < width - 1) visit(pixel + 1)
    if (pixel >= width) visit(pixel - width)
    if (pixel < width * (height - 1)) visit(pixel + width)
    if (next % SLICE === 0) await setImmediate(undefined, { signal })
  }
  return { marks, rim, cleared: end }
}

function around({ width, height }: Pixels, pixel: number, radius: number): number[] {
  const x = pixel % width
  const y = Math.floor(pixel / width)
  const found: number[] = []
  for (let row = Math.max(0, y - radius); row <= Math.min(height - 1, y + radius); row++)
    for (let column = Math.max(0, x - radius); column <= Math.min(width - 1, x + radius); column++)
      found.push(row * width + column)
  return found
}

/** Changes `pixels`, and gives how many of them are left. */
export async function clearBackground(pixels: Pixels, colour: Colour, signal: AbortSignal): Promise<number> {
  const { data } = pixels
  const { marks, rim, cleared } = await flood(pixels, colour, signal)
  const original = Buffer.from(data)
  for (const [index, pixel] of rim.entries()) {
    const touching = around(pixels, pixel, 1).filter((other) => marks[other] === BACKGROUND).length
    if (touching > 0) {
      // A rim pixel is a mix of the background and the subject's purest colour nearby. Unmixing it leaves no halo.
      const purest = Math.max(...around(pixels, pixel, EDGE).map((other) => distance(original, other, colour)))
      const coverage = distance(original, pixel, colour) / purest
      for (const channel of CHANNELS) {
        const unmixed = colour[channel] + ((original[pixel * 4 + channel] ?? 0) - colour[channel]) / coverage
        data[pixel * 4 + channel] = Math.max(0, Math.min(255, Math.round(unmixed)))
      }
      // An edge that was drawn hard is feathered a little.
      data[pixel * 4 + 3] = Math.round(alphaAt(original, pixel) * Math.min(coverage, 1 - touching / 16))
    }
    if (index % (SLICE / 16) === 0) await setImmediate(undefined, { signal })
  }
  return marks.length - cleared
}
