import { createInterface, type Interface } from 'node:readline/promises'

export const isYes = (typed: string): boolean => /^\s*y(es)?\s*$/i.test(typed)

/** `interrupt` is called for Ctrl+C and Ctrl+D: no signal is sent while a question reads the keyboard. */
export async function withKeyboard<Result>(
  interrupt: () => void,
  ask: (keyboard: Interface) => Promise<Result>,
): Promise<Result> {
  const keyboard = createInterface({ input: process.stdin, output: process.stderr })
  keyboard.on('SIGINT', interrupt).on('close', interrupt)
  try {
    return await ask(keyboard)
  } finally {
    keyboard.off('close', interrupt).close()
  }
}
