// ripgrep finds the files, then matches again on their decoded text, so that offsets count in what is edited.
import { FILE_LIMIT } from '../../api/files'
import type { Search, SearchQuery } from '../../api/search'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { editedAsIs } from '../edit-file'
import { isWithin, lstatIfPresent, showPath } from '../paths'
import { assertFewEnough, infoAt, tooLargeToEdit } from '../stage'
import { applyReplacements, type Replacement } from '../text/edit'
import { searchDecoded } from './decoded'
import { queryArgs, templateOf } from './query'
import { textOf, type LineEvent } from './ripgrep'
import {
  filesToDecode,
  filesWithNulOrLoneCr,
  legacyFiles,
  openScope,
  pathsIn,
  undecoded,
  unsavedIn,
  type Searcher,
} from './scope'

function replacementsOf({ text }: TextDocument, events: LineEvent[]): Replacement[] {
  const bytes = Buffer.from(text)
  let byte = 0
  let character = 0
  function advanceTo(offset: number): number {
    character += bytes.toString('utf8', byte, offset).length
    byte = offset
    return character
  }
  return events.flatMap(({ data: { absolute_offset: offset, submatches } }) =>
    submatches
      // An empty match can fall between the bytes of one character.
      .filter(({ start }) => ((bytes[offset + start] ?? 0) & 0xc0) !== 0x80)
      .map(({ start, end, replacement = {} }) => ({
        start: advanceTo(offset + start),
        end: advanceTo(offset + end),
        text: textOf(replacement),
      })),
  )
}

function replaceIn(shown: string, document: TextDocument, replacements: Replacement[]): TextDocument {
  try {
    return applyReplacements(document, replacements)
  } catch (error) {
    throw error instanceof ToolError ? new ToolError(`${shown}: ${error.message}`) : error
  }
}

export async function replaceInFiles(
  searcher: Searcher,
  query: SearchQuery,
  replacement: string,
): ReturnType<Search['replace']> {
  const { stage } = searcher
  const args = [...queryArgs(query), `--replace=${templateOf(query, replacement)}`]
  const scope = await openScope(searcher, query)
  const found = (await pathsIn(scope, ['--files-with-matches', ...queryArgs(query)])).filter(scope.matchesGlob)
  // Counted before any is judged or read, which takes seconds for so many.
  assertFewEnough(found.length)
  const matching = new Set(found.filter(scope.admits))
  for (const { shown, size } of [...matching].map((path) => infoAt(stage, path))) {
    if (size > FILE_LIMIT.editBytes) throw tooLargeToEdit(shown, size, 'Leave it out with path or glob.')
  }
  const staged = [...stage.pending.values()]
    .filter(({ path, after }) => after.kind === 'file' && isWithin(scope.top, path))
    .map(({ path }) => path)
  // Only ripgrep knows what a glob takes, and it cannot see these.
  const skipped = staged
    .filter((path) => query.glob && !lstatIfPresent(path))
    .map((path) => `${showPath(stage.root, path)} (not written yet)`)
  const suspects = await Promise.all([filesWithNulOrLoneCr(scope), legacyFiles(scope, query)])
  const unseen = [...filesToDecode(scope, suspects.flat()), ...staged, ...(await unsavedIn(stage, scope))]
  const candidates = [...matching, ...unseen.filter(scope.admits)]

  const result: Omit<Awaited<ReturnType<Search['replace']>>, 'leftOut'> = { files: [], changes: [], seen: [] }
  for await (const { path, document, events } of searchDecoded(stage, scope, candidates, query, args)) {
    const shown = showPath(stage.root, path)
    if (!document && !stage.pending.has(path)) skipped.push(undecoded(stage, path))
    if (!document || events.length === 0) continue
    const replacements = replacementsOf(document, events)
    const { changes, seen } = await editedAsIs(stage, path, document, replaceIn(shown, document, replacements))
    assertFewEnough(result.files.push({ path: shown, count: replacements.length }))
    result.changes.push(...changes)
    if (stage.known.has(path)) result.seen.push(...seen)
  }
  return { ...result, leftOut: scope.leftOut(skipped) }
}
