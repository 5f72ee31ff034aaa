// A read puts a number and a tab before each line, and models sometimes copy those into what they write.
import { hunksOf, isAlike } from './lines'

const NUMBERED = /^[ \t]*(\d+)\t(.*)$/
/** In these, rows of numbers stand only inside a string or a comment. */
const SOURCE_FILE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|cc|cpp|h|hpp|cs|php|sh|lua|s?css|html?|vue|svelte|xml|jsonc?|ya?ml|toml|ini)$/i

interface NumberedLine {
  line: string
  number: number
  rest: string
  /** Where the line stands in the new text, from 1. */
  position: number
}

function addedNumberedLines(before: string[], after: string[]): NumberedLine[] {
  return hunksOf(before, after).flatMap(({ newStart, newEnd }) =>
    after.slice(newStart, newEnd).flatMap((line, index) => {
      const [, number, rest = ''] = NUMBERED.exec(line) ?? []
      return number ? { line, number: Number(number), rest: rest.trim(), position: newStart + index + 1 } : []
    }),
  )
}

/** A changed row of a table has as many columns as before. A copy from a read has one more. */
function repeats({ number, rest }: NumberedLine, source: string[]): boolean {
  const original = source[number - 1]?.trim() ?? ''
  return original.split('\t').length === rest.split('\t').length && (rest === original || isAlike(rest, original))
}

/**
 * The first new line of `after` that starts with its number from a read. Numbers alone do not show that, since a table
 * has them too: what follows must be what that line of a file holds. `otherTexts` gives the other files that were read.
 */
export function findCopiedNumber(
  path: string,
  before: string,
  after: string,
  otherTexts: () => string[],
): string | undefined {
  if (!/^[ \t]*\d+\t/m.test(after)) return undefined
  const oldLines = before.split('\n')
  const added = addedNumberedLines(oldLines, after.split('\n')).filter(({ rest }) => rest !== '')
  const mostAre = (test: (line: NumberedLine) => boolean): boolean => added.filter(test).length * 2 >= added.length
  if (added.length === 0) return undefined

  const held = new Set(oldLines.map((line) => line.trim()))
  const isSource = SOURCE_FILE.test(path) && !oldLines.some((line) => NUMBERED.test(line))
  const isCopy =
    mostAre((line) => repeats(line, oldLines)) ||
    (isSource && mostAre(({ number, position, rest }) => number === position || held.has(rest))) ||
    otherTexts().some((text) => {
      const source = text.split('\n')
      return mostAre(({ number, rest }) => source[number - 1]?.trim() === rest)
    })
  return isCopy ? added[0]?.line : undefined
}
