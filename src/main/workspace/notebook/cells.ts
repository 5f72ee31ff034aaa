// A Jupyter notebook as the text that the model reads and quotes: each cell under a header, then its output.
import { createHash } from 'node:crypto'
import { stripVTControlCharacters } from 'node:util'
import { z } from 'zod'
import { parseJson } from '@shared/errors'
import { startOf } from '../../api/limits'
import { toLf } from '../text/codec'

const MAX_OUTPUT_LINES = 40
const MAX_OUTPUT_BYTES = 3000
const INLINE_DATA = /(?<=;base64,)[A-Za-z\d+/=]{100,}/g

const multiline = z.union([z.string(), z.array(z.string())])
const outputSchema = z.object({
  text: multiline.optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  traceback: z.array(z.string()).optional(),
})
const notebookSchema = z.object({
  cells: z.array(
    z.object({
      cell_type: z.string().regex(/^\w+$/),
      source: multiline,
      outputs: z.array(outputSchema.catch({})).optional(),
      attachments: z.unknown().optional(),
    }),
  ),
  nbformat_minor: z.number().optional(),
})

export interface Cell {
  /** The cell's number, counted from 1. A header that the model wrote may have none. */
  number?: number
  type: string
  source: string
  output: string
}

export interface Notebook {
  cells: Cell[]
  /** What a header starts with: more brackets than any line of a cell has before such words. */
  opening: string
  /** Data in the cells' source, by the note that is shown in its place. */
  inlineData: Map<string, string>
  hasImages: boolean
  needsIds: boolean
}

export const isNotebookPath = (path: string): boolean => /\.ipynb$/i.test(path)

const joined = (text: unknown): string => toLf([multiline.catch('').parse(text)].flat().join(''))

function describeOutput({ text, data = {}, ename, evalue, traceback = [] }: z.output<typeof outputSchema>): string {
  const parts = [
    ...Object.keys(data).flatMap((type) => (type === 'text/plain' ? [] : `(${type}, not shown)`)),
    joined(text ?? data['text/plain']).trimEnd(),
    ...(ename ? [`${ename}: ${evalue ?? ''}`, ...traceback] : []),
  ]
  const whole = toLf(stripVTControlCharacters(parts.filter(Boolean).join('\n'))).replace(
    /[A-Za-z\d+/]{200,}=*/g,
    '(data)',
  )
  const start = startOf(whole.split('\n', MAX_OUTPUT_LINES).join('\n'), MAX_OUTPUT_BYTES)
  return start === whole ? whole : `${start}\n(more output, not shown)`
}

/** Returns undefined for text that is not a notebook. */
export function parseNotebook(json: string): Notebook | undefined {
  const { data } = notebookSchema.safeParse(parseJson(json))
  if (!data) return undefined
  const inlineData = new Map<string, string>()
  function leaveOut(encoded: string): string {
    const note = `(data ${createHash('sha256').update(encoded).digest('hex').slice(0, 8)}, not shown)`
    inlineData.set(note, encoded)
    return note
  }
  const cells = data.cells.map(({ cell_type, source, outputs = [] }, index) => ({
    number: index + 1,
    type: cell_type,
    source: joined(source).replace(INLINE_DATA, leaveOut),
    output: outputs.map(describeOutput).filter(Boolean).join('\n'),
  }))
  const lines = cells.flatMap(({ source, output }) => `${source}\n${output}`.split('\n'))
  let opening = '['
  while (lines.some((line) => headerIn(line, opening))) opening += '['
  const hasImages = data.cells.some(
    ({ attachments, outputs = [] }) =>
      attachments || outputs.some((output) => Object.keys(output.data ?? {}).some((type) => type.startsWith('image/'))),
  )
  return { cells, opening, inlineData, hasImages, needsIds: (data.nbformat_minor ?? 0) >= 5 }
}

function headerIn(line: string, opening: string): 'output' | Pick<Cell, 'number' | 'type'> | undefined {
  if (line === `${opening}output]`) return 'output'
  const [, number, type] = /^cell(?: (\d+))?: (\w+)\]$/.exec(line.slice(opening.length)) ?? []
  return type && line.startsWith(opening) ? { number: number ? Number(number) : undefined, type } : undefined
}

export function showCells({ cells, opening }: Notebook): string {
  return cells
    .map(
      ({ number, type, source, output }) =>
        `${opening}cell ${number}: ${type}]\n${source}\n${output && `${opening}output]\n${output}\n`}`,
    )
    .join('')
}

/** The reverse of `showCells`. Undefined if there is text above the first header. */
export function cellsIn(text: string, opening: string): Cell[] | undefined {
  const cells: (Pick<Cell, 'number' | 'type'> & { source: string[]; output: string[] })[] = []
  let part: string[] | undefined
  for (const line of text === '' ? [] : text.replace(/\n$/, '').split('\n')) {
    const header = headerIn(line, opening)
    if (header === 'output') part = cells.at(-1)?.output
    else if (header) cells.push({ ...header, source: (part = []), output: [] })
    else if (part) part.push(line)
    else if (line !== '') return undefined
  }
  return cells.map((cell) => ({ ...cell, source: cell.source.join('\n'), output: cell.output.join('\n') }))
}
