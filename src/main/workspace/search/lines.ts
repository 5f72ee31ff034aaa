import type { SeenFile } from '@shared/conversation'
import { CONTENT_LIMIT } from '../../api/limits'
import type { FoundFile, FoundLine, Search, SearchQuery } from '../../api/search'
import { showPath } from '../paths'
import { bytesAt, infoAt, unsavedAt, type Stage } from '../stage'
import { hashOf } from '../write/blobs'
import { searchDecoded } from './decoded'
import { dependsOnLineEnds, queryArgs } from './query'
import { lineEvents, textOf, type LineEvent } from './ripgrep'
import {
  filesToDecode,
  filesWithNulOrLoneCr,
  hasNulOrLoneCr,
  legacyFiles,
  openScope,
  undecoded,
  unsavedIn,
  type Scope,
  type Searcher,
} from './scope'

const MAX_MATCHES = 300
/** Keeps one file from crowding out the others. */
const MAX_MATCHES_PER_FILE = 50
const MAX_CONTEXT = 50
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
    .replace(/\r?\n$|\r$/, '')
    .split(/\r?\n/)
    .map((line, index) => ({
      line: data.line_number + index,
      text: clip(line, index === 0 ? column : 0),
      isMatch: type === 'match',
    }))
}

/** Gathers found lines by file, until a result is full. */
function createCollector(root: string, perFile: number) {
  const found = new Map<string, FoundFile & { matches: number; bytes: number }>()
  const used = { matches: 0, lines: 0, bytes: 0 }
  let isFull = false
  return {
    found,
    isFull: () => isFull,
    add(path: string, event: LineEvent): void {
      const file = found.get(path) ?? { path: showPath(root, path), lines: [], more: false, matches: 0, bytes: 0 }
      const matches = Number(event.type === 'match')
      file.more ||= file.matches + matches > perFile
      if (file.more) return
      const lines = linesOf(event)
      const bytes = lines.reduce((sum, { text }) => sum + Buffer.byteLength(text) + 8, 0)
      const fits =
        used.matches + matches <= MAX_MATCHES &&
        used.lines + lines.length <= CONTENT_LIMIT.lines &&
        used.bytes + bytes <= CONTENT_LIMIT.bytes
      if (!fits && used.matches > 0) return void (isFull = true)
      found.set(path, {
        ...file,
        lines: file.lines.concat(lines),
        matches: file.matches + matches,
        bytes: file.bytes + bytes,
      })
      Object.assign(used, {
        matches: used.matches + matches,
        lines: used.lines + lines.length,
        bytes: used.bytes + bytes,
      })
    },
    drop(path: string): void {
      const { matches = 0, lines = [], bytes = 0 } = found.get(path) ?? {}
      found.delete(path)
      Object.assign(used, {
        matches: used.matches - matches,
        lines: used.lines - lines.length,
        bytes: used.bytes - bytes,
      })
    },
  }
}

/** Finds the files with matches whose lines ripgrep may have misnumbered. Large ones are left to a second walk. */
async function misnumbered(stage: Stage, scope: Scope, paths: string[]): Promise<string[]> {
  const files = paths.map((path) => infoAt(stage, path)).filter(({ kind }) => kind === 'file')
  if (files.some(({ size }) => size > MAX_HASHED_BYTES)) return filesWithNulOrLoneCr(scope)
  const suspects: string[] = []
  for (const { path } of files) if (hasNulOrLoneCr(await bytesAt(stage, path))) suspects.push(path)
  return suspects
}

export async function searchLines(
  searcher: Searcher,
  query: SearchQuery,
  context: number,
): ReturnType<Search['lines']> {
  const { stage } = searcher
  const scope = await openScope(searcher, query)
  const isOneFile = infoAt(stage, scope.top).kind === 'file'
  const perFile = isOneFile ? MAX_MATCHES : MAX_MATCHES_PER_FILE
  const args = [...queryArgs(query, { oncePerLine: true }), `--context=${Math.min(context, MAX_CONTEXT)}`]
  const collector = createCollector(stage.root, perFile)
  const { found } = collector

  // Most queries need one walk: it names the files that it leaves at a NUL, and a lone CR hides none of their matches.
  // A file that is named by itself is not left at a NUL. Further walks run beside it, and fail where they are awaited.
  const walksTwice = isOneFile || dependsOnLineEnds(query)
  const walks = Promise.all([walksTwice ? filesWithNulOrLoneCr(scope) : [], legacyFiles(scope, query)])
  walks.catch(() => {})
  const binary: string[] = []
  const garbled: string[] = []
  const onBinaryFile = (printed: string): void => void binary.push(scope.resolve(printed))
  for await (const event of lineEvents({ ...scope.run([...args, `--max-count=${perFile + 1}`]), onBinaryFile })) {
    const path = scope.resolve(textOf(event.data.path))
    if (stage.unsaved?.get(path) || !scope.admits(path)) continue
    // Lines that are not UTF-8 would show garbled.
    if (event.data.lines.text === undefined) garbled.push(path)
    collector.add(path, event)
    if (collector.isFull()) break
  }
  const suspects = [...(await walks), binary, walksTwice ? [] : await misnumbered(stage, scope, [...found.keys()])]
  const skipped: string[] = []
  const stillWanted = [...filesToDecode(scope, suspects.flat()), ...garbled, ...(await unsavedIn(stage, scope))].filter(
    (path) => found.has(path) || !collector.isFull(),
  )
  for await (const { path, document, events } of searchDecoded(stage, scope, stillWanted, query, args)) {
    if (document) collector.drop(path)
    else if (scope.admits(path)) skipped.push(undecoded(stage, path))
    if (events.length > 0 && scope.admits(path)) for (const event of events) collector.add(path, event)
  }

  // Line numbers from a search are as good as from a read, so the versions that they count in are recorded.
  const seen: SeenFile[] = []
  for (const [path, file] of found) {
    if (unsavedAt(stage, path) === 'shown') file.isUnsaved = true
    const { kind, size } = infoAt(stage, path)
    if (kind === 'file' && size <= MAX_HASHED_BYTES) seen.push({ path, hash: hashOf(await bytesAt(stage, path)) })
  }
  const files = [...found.values()].filter(({ matches }) => matches > 0).sort((a, b) => (a.path < b.path ? -1 : 1))
  return { files, more: collector.isFull(), leftOut: scope.leftOut(skipped), seen }
}
