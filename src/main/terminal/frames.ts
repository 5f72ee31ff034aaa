// How a kernel and Outrigger talk. The terminal is the only line between them, since the sandbox lets no socket through.
// To the kernel: `#`, the code in base64 over short lines, and `.`. Ctrl-C interrupts it.
// From the kernel, amid its output: `ESC ] 7770 ;`, a word, and BEL. The words are `ready` once it has started,
// `png:` with a picture in base64, and `ok` or `failed` when the code is over.
const OPENING = Buffer.from('\x1b]7770;')
const BEL = 7
const LF = 10
const LONGEST_FRAME = 4 * 1024 * 1024
const NOT_A_WORD = /[^\w+/=:]/

export const INTERRUPT = '\x03'

export const requestOf = (code: string): string =>
  `#${Buffer.from(code)
    .toString('base64')
    .replace(/.{200}/g, '$&\r')}.\r`

/** Gives a filter that takes the frames out of raw output, however that is split. */
export function createFrameFilter(onFrame: (word: string) => void): (bytes: Buffer) => Buffer {
  let held = Buffer.alloc(0)
  let word: string | undefined
  let isLineOpen = false

  return (bytes) => {
    let rest = Buffer.concat([held, bytes])
    const shown: Buffer[] = []
    function show(part: Buffer): void {
      shown.push(part)
      if (part.length > 0) isLineOpen = part.at(-1) !== LF
    }
    for (;;) {
      if (word === undefined) {
        const at = rest.indexOf(OPENING)
        if (at < 0) break
        show(rest.subarray(0, at))
        rest = rest.subarray(at + OPENING.length)
        word = ''
      }
      const text = rest.toString('latin1')
      const end = text.search(NOT_A_WORD)
      word += end < 0 ? text : text.slice(0, end)
      rest = rest.subarray(end < 0 ? rest.length : end)
      if (end < 0 && word.length <= LONGEST_FRAME) break
      if (rest[0] === BEL) {
        rest = rest.subarray(1)
        // An open line would be reported again with the next call's output.
        if (isLineOpen) show(Buffer.from('\r\n'))
        onFrame(word)
      }
      word = undefined
    }
    const last = rest.lastIndexOf(OPENING.subarray(0, 1))
    const mayOpen = last >= 0 && OPENING.subarray(0, rest.length - last).equals(rest.subarray(last))
    held = rest.subarray(mayOpen ? last : rest.length)
    show(rest.subarray(0, rest.length - held.length))
    return Buffer.concat(shown)
  }
}
