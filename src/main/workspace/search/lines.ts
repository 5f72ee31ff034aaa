import type { SeenFile } from '@shared/conversation'
import { FILE_LIMIT } from '../../api/files'
import { CONTENT_LIMIT } from '../../api/limits'
import type { FoundFile, FoundLine, Search, SearchQuery } from '../../api/search'
import { showPath } from '../paths'
import { bytesAt, infoAt } from '../stage'
import { decode } from '../text/codec'
import { hashOf } from '../write/blobs'
import { lineEvents, queryArgs, textOf, type LineEvent } from './ripgrep'
import { legacyFiles, openScope, type Searcher } from './scope'

const MAX_MATCHES = 300
/** Keeps one file from crowding out the others. */
const MAX_MATCHES_PER_FILE = 50
const MAX_LINE_LENGTH = 400
const MAX_HASHED_BYTES = 2 * 1024 * 1024

function clip(line: string, column: number): string {
  if (line.length <= MAX_LINE_LENGTH) return line
  const start = Math.max(0, column - MAX_LINE_LENGTH / 3) | 0
  const end = start + MAX_LINE_LENGTH
  const part = line.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '')
  return `${start > 0 ? '…' : ''}${part}${end < line.length ? '…' : ''}`
}

function linesOf({ type, data }: LineEvent): FoundLine[] {
  const text = textOf(data.lines)
  const column =
    text.length > MAX_LINE_LENGTH ? Buffer.from(text).toString('utf8', 0, data.submatches[0]?.start ?? 0).length : 0
  return text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line, index) => ({
      line: data.line_number + index,
      text: clip(line, index === 0 ? column : 0),
      isMatch: type === 'match',
    }))
}

export async function searchLines(
  searcher: Searcher,
  query: SearchQuery,
  context: number,
): ReturnType<Search['lines']> {
  const { stage } = searcher
  const scope = openScope(searcher, query)
  const perFile = infoAt(stage, scope.top).kind === 'file' ? MAX_MATCHES : MAX_MATCHES_PER_FILE
  const args = [...queryArgs(query), `--context=${context}`, `--max-count=${perFile + 1}`]
  const found = new Map<string, FoundFile & { matches: number }>()
  const room = { matches: MAX_MATCHES, ...CONTENT_LIMIT }
  const isFull = (): boolean => Object.values(room).some((left) => left < 0)

  function add(path: string, event: LineEvent): void {
    const file = found.get(path) ?? { path: showPath(stage.root, path), lines: [], more: false, matches: 0 }
    if (event.type === 'match') file.more = ++file.matches > perFile
    if (file.more) return
    const lines = linesOf(event)
    room.matches -= Number(event.type === 'match')
    room.lines -= lines.length
    for (const { text } of lines) room.bytes -= Buffer.byteLength(text) + 8
    if (isFull() && found.size > 0) return
    file.lines.push(...lines)
    found.set(path, file)
  }

  const toDecode = new Set((await legacyFiles(scope, query)).filter((path) => scope.matchesGlob(path)))
  const isSmall = (path: string): boolean => infoAt(stage, path).size <= FILE_LIMIT.editBytes
  for await (const event of lineEvents(scope.run(args))) {
    const path = scope.resolve(textOf(event.data.path))
    if (!scope.admits(path)) continue
    // Lines that are not UTF-8 would show garbled, and ripgrep does not count a lone CR as a line end.
    if (event.data.lines.text === undefined || /\r(?!\n)/.test(event.data.lines.text)) toDecode.add(path)
    add(path, event)
    if (isFull()) break
  }
  const stoppedEarly = isFull()

  for (const path of [...toDecode].filter(isSmall)) {
    const garbled = found.get(path)
    if (isFull() && !garbled) continue
    const document = decode(await bytesAt(stage, path), stage.encoding)
    found.delete(path)
    room.matches += Math.min(perFile, garbled?.matches ?? 0)
    room.lines += garbled?.lines.length ?? 0
    for (const { text } of garbled?.lines ?? []) room.bytes += Buffer.byteLength(text) + 8
    if (!document) continue
    for await (const event of lineEvents(scope.runOn(Buffer.from(document.text), args))) {
      if (scope.admits(path)) add(path, event)
    }
  }

  // Line numbers from a search are as good as from a read, so the versions that they count in are recorded.
  const seen: SeenFile[] = []
  for (const path of found.keys()) {
    const { kind, size } = infoAt(stage, path)
    if (kind === 'file' && size <= MAX_HASHED_BYTES) seen.push({ path, hash: hashOf(await bytesAt(stage, path)) })
  }
  const files = [...found.values()].filter(({ matches }) => matches > 0).sort((a, b) => (a.path < b.path ? -1 : 1))
  return { files, more: stoppedEarly || isFull(), leftOut: scope.leftOut(), seen }
}
