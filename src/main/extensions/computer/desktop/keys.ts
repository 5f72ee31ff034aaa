import { ToolError } from '../../../api'

/** A key as each system knows it: an X keysym, a macOS key code and a Windows virtual key. */
type Key = [x11: string, mac: number, windows: number]

const MODIFIERS: Record<string, Key> = {
  ctrl: ['ctrl', 59, 0x11],
  alt: ['alt', 58, 0x12],
  shift: ['shift', 56, 0x10],
  meta: ['super', 55, 0x5b],
}

const MAC_FUNCTION_KEYS = [122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111]

const NAMED: Record<string, Key> = {
  enter: ['Return', 36, 0x0d],
  tab: ['Tab', 48, 0x09],
  space: ['space', 49, 0x20],
  escape: ['Escape', 53, 0x1b],
  backspace: ['BackSpace', 51, 0x08],
  delete: ['Delete', 117, 0x2e],
  home: ['Home', 115, 0x24],
  end: ['End', 119, 0x23],
  pageup: ['Prior', 116, 0x21],
  pagedown: ['Next', 121, 0x22],
  left: ['Left', 123, 0x25],
  up: ['Up', 126, 0x26],
  right: ['Right', 124, 0x27],
  down: ['Down', 125, 0x28],
  ...Object.fromEntries(
    MAC_FUNCTION_KEYS.map((mac, at): [string, Key] => [`f${at + 1}`, [`F${at + 1}`, mac, 0x70 + at]]),
  ),
}

const ALIASES = new Map(
  Object.entries({
    control: 'ctrl',
    option: 'alt',
    cmd: 'meta',
    command: 'meta',
    super: 'meta',
    win: 'meta',
    return: 'enter',
    esc: 'escape',
    plus: '+',
    minus: '-',
  }),
)

export interface Chord {
  modifiers: Key[]
  /** A string is one printable ASCII character, whose key depends on the layout. */
  key: Key | string
}

export function chordOf(text: string): Chord {
  const names = text.split(/\+(?!$)/).map((part) => {
    const name = part
      .trim()
      .toLowerCase()
      .replace(/^arrow|(?<=page)_/, '')
    return ALIASES.get(name) ?? name
  })
  function find(table: Record<string, Key>, name: string): Key {
    const key = Object.hasOwn(table, name) && table[name]
    if (key) return key
    throw new ToolError(`${JSON.stringify(text)} is not a key`, {
      advice: `Join any of ${Object.keys(MODIFIERS).join(', ')} by + to one character or one of ${Object.keys(NAMED).join(', ')}.`,
    })
  }
  const last = names.pop() ?? ''
  return {
    modifiers: names.map((name) => find(MODIFIERS, name)),
    key: /^[!-~]$/.test(last) ? last : find({ ...NAMED, ...MODIFIERS }, last),
  }
}
