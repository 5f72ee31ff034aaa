// The end of what a server has said, without its secrets.
import { stripVTControlCharacters } from 'node:util'

const MAX_LINES = 200
const MAX_LINE_LENGTH = 1000
/** Hiding a value such as `1` would only garble the log. */
const SHORTEST_SECRET = 4

export interface Log {
  lines: string[]
  hide(secrets: string[]): void
  redact(text: string): string
  add: (text: string) => void
}

export function createLog(): Log {
  const lines: string[] = []
  let hidden: string[] = []
  const redact = (text: string): string =>
    hidden.reduce((rest, secret) => rest.replaceAll(secret, '•••'), stripVTControlCharacters(text))
  return {
    lines,
    redact,
    hide(secrets) {
      hidden = secrets.filter(({ length }) => length >= SHORTEST_SECRET).sort((a, b) => b.length - a.length)
    },
    add(text) {
      if (text.trim()) lines.push(redact(text).slice(0, MAX_LINE_LENGTH))
      if (lines.length > MAX_LINES) lines.shift()
    },
  }
}
