// From a call's arguments to what the pointer and the keyboard do, whatever the system.
import { ToolError, z, type Display, type Size, type ToolContext } from '../../../api'
import { chordOf, type Chord } from './keys'

/** Providers shrink larger images, which would shift the model's coordinates. */
const MOST = { side: 1280, pixels: 1280 * 800 }

const coordinate = z.number().min(0).optional()

export const schema = z.object({
  action: z.enum(['screenshot', 'move', 'click', 'drag', 'scroll', 'type', 'key']),
  x: coordinate.describe('In the screenshot. type and key click there first.'),
  y: coordinate,
  to_x: coordinate.describe('Where drag ends.'),
  to_y: coordinate,
  button: z.enum(['left', 'middle', 'right']).optional(),
  count: z.int().min(1).max(30).optional().describe('Clicks (default 1), or notches to scroll (default 3).'),
  direction: z.enum(['up', 'down', 'left', 'right']).optional(),
  text: z.string().max(2000).optional(),
  key: z.string().max(60).optional().describe('Such as enter or ctrl+shift+t.'),
})

export type Args = z.output<typeof schema>

interface Point {
  x: number
  y: number
}

export type Step =
  | ({ kind: 'move' } & Point)
  | { kind: 'click'; button: NonNullable<Args['button']>; count: number }
  /** A drag starts where the pointer is, and uses the left button. */
  | ({ kind: 'drag' } & Point)
  | { kind: 'scroll'; direction: NonNullable<Args['direction']>; count: number }
  | { kind: 'type'; text: string }
  | ({ kind: 'key' } & Chord)

type Driver = (steps: Step[]) => Promise<unknown>
/** Opens the system's driver, or fails with an error that names what the system lacks. */
export type OpenDriver = (programs: ToolContext['programs']) => Promise<Driver>

export function shotSize({ width, height }: Size): Size {
  const scale = Math.min(1, MOST.side / Math.max(width, height), Math.sqrt(MOST.pixels / (width * height)))
  return { width: Math.round(width * scale), height: Math.round(height * scale) }
}

export function stepsOf(args: Args, area: Display['area']): Step[] {
  const shot = shotSize(area)
  function given<Name extends keyof Args>(name: Name): NonNullable<Args[Name]> {
    const value = args[name]
    if (value === undefined) throw new ToolError(`${name} is missing`, { advice: `Call ${args.action} again with it.` })
    return value
  }
  function point(x: number, y: number): Point {
    if (x >= shot.width || y >= shot.height)
      throw new ToolError(`(${x}, ${y}) is outside the screenshot of ${shot.width}x${shot.height}`, {
        advice: 'Choose a point in it.',
      })
    // The middle of the screenshot's pixel.
    const map = (value: number, side: keyof Size): number =>
      Math.floor(((Math.floor(value) + 0.5) * area[side]) / shot[side])
    return { x: area.x + map(x, 'width'), y: area.y + map(y, 'height') }
  }
  const move = (): Step => ({ kind: 'move', ...point(given('x'), given('y')) })
  const hasPoint = args.x !== undefined || args.y !== undefined
  const focus = (): Step[] => (hasPoint ? [move(), { kind: 'click', button: 'left', count: 1 }] : [])

  switch (args.action) {
    case 'screenshot':
      return []
    case 'move':
      return [move()]
    case 'click':
      return [move(), { kind: 'click', button: args.button ?? 'left', count: args.count ?? 1 }]
    case 'drag':
      return [move(), { kind: 'drag', ...point(given('to_x'), given('to_y')) }]
    case 'scroll':
      return [move(), { kind: 'scroll', direction: given('direction'), count: args.count ?? 3 }]
    case 'key':
      return [...focus(), { kind: 'key', ...chordOf(given('key')) }]
    case 'type': {
      const pieces =
        given('text')
          .replace(/\r\n?/g, '\n')
          .match(/[\n\t]|[^\n\t]{1,20}/gu) ?? []
      if (pieces.some((piece) => /[^\P{Cc}\n\t]/u.test(piece)))
        throw new ToolError('The text holds a control character', { advice: 'Press such keys with the action key.' })
      const typed = pieces.map((text): Step => {
        if (text === '\n' || text === '\t') return { kind: 'key', ...chordOf(text === '\n' ? 'enter' : 'tab') }
        return { kind: 'type', text }
      })
      return [...focus(), ...typed]
    }
  }
}
