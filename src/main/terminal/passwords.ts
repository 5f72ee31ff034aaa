// Masks a typed password in the output of a program that echoes it. Input itself is never recorded.
import { stripVTControlCharacters } from 'node:util'

const PROMPT =
  /(pass(word|phrase|code)|\b(secret|token|pin|api.?key)\b(?! (name|id|type|file|path)\b)|密码|口令)[^\r]*[:：?>›]\s*$/i
const MASK = '********'
/** Masking anything shorter would garble the output, and give the secret away by where the masks fall. */
const SHORTEST = 4
const MOST_HELD = 64 * 1024
const ENDS_LINE = ['\r', '\n', '\x03', '\x04']
const BACKSPACE = ['\x7f', '\b']
const CLEAR_LINE = '\x15'

export interface PasswordFilter {
  /** Call it before the user's keys reach the command. `line` is the last line of output that has text. */
  typed(keys: string, line: Buffer): void
  output(bytes: Buffer): void
  /** Passes on what it still holds. */
  finish(): void
}

export function createPasswordFilter(emit: (bytes: Buffer) => void, hidesInput: () => boolean): PasswordFilter {
  // Secrets and held output are in latin1, which is to say bytes.
  const secrets: string[] = []
  let held = ''
  let entry: { characters: string[]; edited: boolean } | undefined

  /** The length of the longest end of `held` that may be the start of a secret. */
  function undecided(): number {
    const lengths = secrets.map((secret) => {
      let length = secret.length - 1
      while (length > 0 && !held.endsWith(secret.slice(0, length))) length--
      return length
    })
    return Math.max(0, ...lengths)
  }

  function release(all: boolean): void {
    for (const secret of secrets) held = held.replaceAll(secret, MASK)
    const length = held.length - (all ? 0 : undecided())
    if (length > 0) emit(Buffer.from(held.slice(0, length), 'latin1'))
    held = held.slice(length)
  }

  function endEntry(): void {
    if (!entry) return
    const { characters, edited } = entry
    const isMaskable = characters.length >= SHORTEST
    if (isMaskable) secrets.push(Buffer.from(characters.join('')).toString('latin1'))
    // No mask would match this echo, so the rest of the prompt's line goes.
    if (edited || !isMaskable) held = held.replace(/^[^\n]*/, '')
    entry = undefined
    release(false)
  }

  return {
    typed(keys, line) {
      if (!entry && !PROMPT.test(stripVTControlCharacters(line.toString() + held)) && !hidesInput()) return
      entry ??= { characters: [], edited: false }
      for (const key of stripVTControlCharacters(keys)) {
        if (ENDS_LINE.includes(key)) return endEntry()
        if (BACKSPACE.includes(key)) entry.characters.pop()
        else if (key === CLEAR_LINE) entry.characters = []
        else entry.characters.push(key)
        entry.edited ||= key < ' ' || BACKSPACE.includes(key)
      }
    },
    output(bytes) {
      if (!entry && secrets.length === 0) return emit(bytes)
      held += bytes.toString('latin1')
      if (!entry) release(false)
      else if (held.length > MOST_HELD) endEntry()
    },
    finish() {
      endEntry()
      release(true)
      secrets.length = 0
    },
  }
}
