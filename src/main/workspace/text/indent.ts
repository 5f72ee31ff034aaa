import { ToolError } from '../../api/tool'

const TAB_WIDTH = 4

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? ''
export const isBlank = (line: string): boolean => line.trim() === ''
const widthOf = (indent: string): number => indent.replaceAll('\t', ' '.repeat(TAB_WIDTH)).length

/** The most common step between the indentation of one line and the next. */
function stepOf(lines: string[]): number | undefined {
  const widths = lines.filter((line) => !isBlank(line)).map((line) => widthOf(indentOf(line)))
  // A step of one column is alignment, as in a block comment.
  const steps = widths
    .slice(1)
    .map((width, index) => Math.abs(width - (widths[index] ?? 0)))
    .filter((step) => step > 1)
  return [...Map.groupBy(steps, (step) => step)].sort((a, b) => b[1].length - a[1].length || a[0] - b[0])[0]?.[0]
}

/**
 * Returns a function that moves a line of new text from the model's indentation to the file's. `pairs` holds the
 * indentation of each matched line as the model wrote it and as the file has it; `neighbours` are the pairs of
 * the line that it replaces, or of those that it comes between.
 */
export function reindenter(
  pairs: [string, string][],
  newLines: string[],
  fileLines: string[],
): (line: string, neighbours: [string, string][]) => string {
  const [first] = pairs
  if (!first || pairs.every(([written, real]) => written === real)) return (line) => line

  const sample = pairs.find(([, real]) => real !== '')?.[1] ?? fileLines.map(indentOf).find(Boolean)
  const usesTabs = (sample ?? newLines.map(indentOf).find(Boolean))?.startsWith('\t')
  // Two matched levels give the ratio of the file's steps to the model's. With one, each side's own habit does.
  const second = pairs.find(([written]) => widthOf(written) !== widthOf(first[0]))
  const measured = second && (widthOf(second[1]) - widthOf(first[1])) / (widthOf(second[0]) - widthOf(first[0]))
  const fileStep = usesTabs ? TAB_WIDTH : stepOf(fileLines)
  const scale = measured && measured > 0 ? measured : (fileStep ?? NaN) / (stepOf(newLines) ?? NaN) || 1

  return (line, neighbours) => {
    if (isBlank(line)) return line
    const indent = indentOf(line)
    const distance = ([written]: [string, string]): number => Math.abs(widthOf(indent) - widthOf(written))
    const meanings = new Set(neighbours.filter((pair) => distance(pair) === 0).map(([, real]) => real))
    if (meanings.size > 1) {
      throw new ToolError(
        'The quoted lines are not indented as the file is, so it is unclear how deep the new ones go',
        { advice: 'Copy them with their indentation.' },
      )
    }
    const [written, real] = [...neighbours, ...pairs].reduce((best, pair) =>
      distance(pair) < distance(best) ? pair : best,
    )
    const columns = widthOf(indent) - widthOf(written)
    if (columns === 0) return real + line.slice(indent.length)
    const width = Math.max(0, widthOf(real) + (Math.abs(columns) === 1 ? columns : Math.round(columns * scale)))
    const tabs = usesTabs ? Math.floor(width / TAB_WIDTH) : 0
    return '\t'.repeat(tabs) + ' '.repeat(width - tabs * TAB_WIDTH) + line.slice(indent.length)
  }
}
