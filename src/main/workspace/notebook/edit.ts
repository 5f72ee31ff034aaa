// Carries an edit of a notebook's cells, as a read shows them, into its JSON. All that it does not touch is copied.
import { randomUUID } from 'node:crypto'
import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser'
import { attempt, parseJson } from '@shared/errors'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { documentOf, toLf } from '../text/codec'
import { rewrite } from '../text/edit'
import { indentOf } from '../text/indent'
import { splitLines } from '../text/lines'
import { cellsIn, isNotebookPath, parseNotebook, showCells, type Cell, type Notebook } from './cells'

const CELL_TYPES = ['code', 'markdown', 'raw']

const textOf = (json: string, { offset, length }: Node): string => json.slice(offset, offset + length)
const indentAt = (json: string, { offset }: Node): string =>
  indentOf(json.slice(json.lastIndexOf('\n', offset) + 1, offset))
/** Gives one level of the JSON's indentation, which is empty for JSON on one line. */
const indentStepOf = (json: string): string => /^\s*\{\n([ \t]+)/.exec(json)?.[1] ?? ''

/** Prints `array` with other items, keeping its layout. */
function arrayText(json: string, array: Node, items: string[]): string {
  if (items.length === 0) return '[]'
  const [first, second] = array.children ?? []
  const last = array.children?.at(-1)
  const step = indentStepOf(json)
  const lineStart = step && `\n${indentAt(json, array)}`
  const opening = first ? json.slice(array.offset + 1, first.offset) : lineStart + step
  const closing = last ? json.slice(last.offset + last.length, array.offset + array.length - 1) : lineStart
  const separator = first && second ? json.slice(first.offset + first.length, second.offset) : `,${opening}`
  return `[${opening}${items.join(separator)}${closing}]`
}

function sourceText(json: string, node: Node, source: string): string {
  if (!node.children) {
    const hasCrlf = String(node.value).includes('\r\n')
    return JSON.stringify(hasCrlf ? source.replaceAll('\n', '\r\n') : source)
  }
  const spellings = new Map(node.children.map((line) => [toLf(String(line.value)), textOf(json, line)]))
  const lines = splitLines(source).map((line) => spellings.get(line) ?? JSON.stringify(line))
  return arrayText(json, node, lines)
}

function newCellText(json: string, cells: Node, { needsIds }: Notebook, type: string, source: string): string {
  if (!CELL_TYPES.includes(type))
    throw new ToolError(`A cell cannot be of type ${type}`, { advice: `Use one of ${CELL_TYPES.join(', ')}.` })
  const cell = {
    cell_type: type,
    execution_count: type === 'code' ? null : undefined,
    id: needsIds ? randomUUID().slice(0, 8) : undefined,
    metadata: {},
    outputs: type === 'code' ? [] : undefined,
    source: splitLines(source),
  }
  const step = indentStepOf(json)
  return JSON.stringify(cell, null, step).replaceAll('\n', `\n${indentAt(json, cells)}${step}`)
}

/** Finds the old cell whose id, metadata and outputs each new cell keeps. Content decides before a header's number. */
function originsOf(before: Cell[], after: Cell[]): (Cell | undefined)[] {
  const unclaimed = new Set(before)
  const origins = after.map((): Cell | undefined => undefined)
  function claim(isOrigin: (old: Cell, cell: Cell) => boolean): void {
    after.forEach((cell, index) => {
      const origin = origins[index] ?? [...unclaimed].find((old) => old.type === cell.type && isOrigin(old, cell))
      if (origin) unclaimed.delete(origin)
      origins[index] = origin
    })
  }
  const isSame = (old: Cell, cell: Cell): boolean => old.source === cell.source && old.output === cell.output
  claim((old, cell) => old.number === cell.number && isSame(old, cell))
  claim((old, cell) => cell.number !== undefined && isSame(old, cell))
  claim((old, cell) => cell.output !== '' && old.output === cell.output && old.number === cell.number)
  claim((old, cell) => cell.output !== '' && old.output === cell.output)
  claim((old, cell) => old.number === cell.number)
  return origins
}

function withCells(json: string, notebook: Notebook, cells: Cell[]): string {
  const array = findNodeAtLocation(parseTree(json) as Node, ['cells']) as Node
  const origins = originsOf(notebook.cells, cells)
  const items = cells.map((cell, index) => {
    const origin = origins[index]
    if (cell.output !== (origin?.output ?? '')) {
      throw new ToolError("This edit changes a cell's output, which only running the notebook does", {
        advice: 'Nothing was written. Change only the source above it, or remove the whole cell.',
      })
    }
    const source = [...notebook.inlineData].reduce((text, [note, data]) => text.replaceAll(note, data), cell.source)
    const node = origin && array.children?.[notebook.cells.indexOf(origin)]
    if (!node) return newCellText(json, array, notebook, cell.type, source)
    if (cell.source === origin.source) return textOf(json, node)
    const old = findNodeAtLocation(node, ['source']) as Node
    const rest = json.slice(old.offset + old.length, node.offset + node.length)
    return json.slice(node.offset, old.offset) + sourceText(json, old, source) + rest
  })
  return json.slice(0, array.offset) + arrayText(json, array, items) + json.slice(array.offset + array.length)
}

type Edit = (document: TextDocument) => TextDocument

/** Runs `edit` on the cells of a notebook, and on any other document as it is. */
export function editCells(path: string, document: TextDocument, edit: Edit): TextDocument {
  const notebook = isNotebookPath(path) ? parseNotebook(document.text) : undefined
  if (!notebook?.cells.length) return edit(document)
  let edited: string
  try {
    edited = edit(documentOf(Buffer.from(showCells(notebook)), 'utf-8')).text
  } catch (error) {
    // A search shows the JSON, so the model may quote that.
    const quoted = attempt(() => edit(document))
    if (quoted && parseNotebook(quoted.text)) return quoted
    throw error
  }
  const cells = cellsIn(edited, notebook.opening)
  if (cells) return rewrite(document, withCells(document.text, notebook, cells))
  if (!notebook.hasImages && parseNotebook(edited)) return rewrite(document, edited)
  throw new ToolError('This would break the notebook, or drop images that a read does not show', {
    advice: `Nothing was written. Edit its cells as read_file shows them. A new one starts with the line ${notebook.opening}cell: code] or ${notebook.opening}cell: markdown].`,
  })
}

export const isNotebook = (path: string, text: string): boolean =>
  isNotebookPath(path) && parseNotebook(text) !== undefined

/** A notebook that is broken already may be repaired in steps. `before` is undefined for a new file. */
export function assertNotebookOpens(path: string, before: string | undefined, after: string): void {
  if (!isNotebookPath(path) || parseNotebook(after)) return
  const isJson = (): boolean => parseJson(after) !== undefined
  if (before === undefined ? after === '' || isJson() : !parseNotebook(before)) return
  throw new ToolError('The notebook would not be valid JSON with a list of cells, and would not open', {
    advice:
      'Nothing was written. Change a notebook with apply_diff, quoting its cells as read_file shows them. Write a new one as JSON.',
  })
}
