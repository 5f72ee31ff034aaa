import { FILE_LIMIT, type FileContent, type LineRange } from '../../api/files'
import { excerptOf } from '../read/excerpt'
import { bytesAt, locate, type Stage } from '../stage'
import { documentOf } from '../text/codec'
import { splitLines } from '../text/lines'
import { hashOf } from '../write/blobs'
import { isNotebookPath, parseNotebook, showCells } from './cells'

/** Undefined for any other file, and for a notebook that is broken or has no cells: those are read as they are. */
export async function readNotebook(stage: Stage, given: string, range: LineRange): Promise<FileContent | undefined> {
  const { path, kind, size } = locate(stage, given)
  if (!isNotebookPath(path) || kind !== 'file' || size > FILE_LIMIT.readBytes) return undefined
  const { bytes, text: json, encoding } = documentOf(await bytesAt(stage, path), 'utf-8')
  const notebook = parseNotebook(json)
  if (!notebook?.cells.length) return undefined

  const text = showCells(notebook)
  const excerpt = await excerptOf([text], range)
  const total = splitLines(text).length
  const hash = size > FILE_LIMIT.editBytes ? hashOf(bytes) : stage.blobs.putLater(bytes)
  const lines = excerpt.cut ? undefined : { from: range.from, to: range.from + excerpt.lines.length - 1, total }
  return { kind: 'text', encoding, ...excerpt, total, seen: { path, hash, encoding, lines } }
}
