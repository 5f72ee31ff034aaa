// A second pass of ripgrep, over the decoded text of files, with LF line ends as a read shows them.
import { FILE_LIMIT } from '../../api/files'
import type { SearchQuery } from '../../api/search'
import type { TextDocument } from '../../api/text'
import { documentAt, infoAt, type Stage } from '../stage'
import { lineAt } from '../text/lines'
import { spansLines } from './query'
import { lineEvents, type LineEvent } from './ripgrep'
import type { Scope } from './scope'

const BATCH_CHARACTERS = 4_000_000

export interface DecodedFile {
  path: string
  /** The document is undefined if the file is binary, too large or gone. */
  document?: TextDocument
  /** Their line numbers and offsets count in the file's own text, as UTF-8. */
  events: LineEvent[]
}

/** The files are searched as one text, each ending a line, since a process for each would be slow. */
async function searchBatch(scope: Scope, batch: DecodedFile[], args: string[]): Promise<DecodedFile[]> {
  const texts = batch
    .map(({ document }) => document?.text ?? '')
    .map((text) => (/(^|\n)$/.test(text.slice(-1)) || batch.length === 1 ? text : `${text}\n`))
  const start = { index: 0, byte: 0, line: 0 }
  let end = Buffer.byteLength(texts[0] ?? '')
  for await (const event of lineEvents(scope.runOn(Buffer.from(texts.join('')), args))) {
    while (event.data.absolute_offset >= end && start.index < batch.length - 1) {
      start.line += lineAt(texts[start.index++] ?? '', Infinity) - 1
      start.byte = end
      end += Buffer.byteLength(texts[start.index] ?? '')
    }
    event.data.absolute_offset -= start.byte
    event.data.line_number -= start.line
    batch[start.index]?.events.push(event)
  }
  return batch
}

export async function* searchDecoded(
  stage: Stage,
  scope: Scope,
  paths: Iterable<string>,
  query: SearchQuery,
  args: string[],
): AsyncIterable<DecodedFile> {
  let batch: DecodedFile[] = []
  let characters = 0
  for (const path of [...new Set(paths)].sort()) {
    const { kind, size } = infoAt(stage, path)
    const document = kind === 'file' && size <= FILE_LIMIT.editBytes ? await documentAt(stage, path) : undefined
    batch.push({ path, document, events: [] })
    characters += document?.text.length ?? 0
    // A match that can span lines could also span two files.
    if (characters > BATCH_CHARACTERS || spansLines(query)) {
      yield* await searchBatch(scope, batch, args)
      batch = []
      characters = 0
    }
  }
  if (batch.length > 0) yield* await searchBatch(scope, batch, args)
}
