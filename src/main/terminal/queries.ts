// Some programs ask the terminal a question and block until it answers, whether or not a pane is open.
import type { TerminalSize } from '@shared/terminal'

const ESCAPE = 0x1b

/** The answer to the question that `bytes` ends with. A program that blocks prints nothing after its question. */
export function answerTo(bytes: Buffer, { rows }: TerminalSize): string | undefined {
  if (bytes.at(-4) !== ESCAPE && bytes.at(-3) !== ESCAPE) return undefined
  const end = bytes.toString('latin1', Math.max(0, bytes.length - 4))
  if (end === '\x1b[6n') return `\x1b[${rows};1R`
  if (end === '\x1b[0c' || end.endsWith('\x1b[c')) return '\x1b[?1;2c'
  return undefined
}

/** A pane's emulator answers too, and again for each question in a replay. Those answers are not typing. */
// eslint-disable-next-line no-control-regex -- the answers are escape codes
export const isAnswer = (input: string): boolean => /^\x1b(\[[?>]?[\d;]+(R|c|n|\$y)|[\]P].*\x1b\\)$/.test(input)
