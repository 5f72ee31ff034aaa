// ripgrep finds the files, then matches again on their decoded text, so a replacement is exactly what a search shows.
import type { Search, SearchQuery } from '../../api/search'
import type { TextDocument } from '../../api/text'
import { ToolError } from '../../api/tool'
import { editedAsIs, openForEdit } from '../edit-file'
import { isWithin } from '../paths'
import { assertFewEnough, infoAt } from '../stage'
import { applyReplacements, type Replacement } from '../text/edit'
import { lineEvents, queryArgs, spansLines, textOf } from './ripgrep'
import { legacyFiles, openScope, pathsIn, type Scope, type Searcher } from './scope'

const BATCH_CHARACTERS = 4_000_000

interface Candidate {
  path: string
  shown: string
  document: TextDocument
  replacements: Replacement[]
}

/** From JavaScript's notation to ripgrep's, where `$1a` would name a group "1a" and any `$word` would vanish. */
function templateOf(replacement: string, regex: boolean): string {
  if (!regex) return replacement.split('$').join('$$')
  const reference = /\$(?:(\d{1,2})|(&)|<(\w+)>|\{(\d+)\}|\$)?/g
  return replacement.replace(reference, (_, number?: string, whole?: string, name?: string, braced?: string) => {
    const group = whole ? '0' : (number ?? name ?? braced)
    return group === undefined ? '$$' : `\${${group}}`
  })
}

/** Fills in the `replacements` of each candidate. They are searched as one text, each ending a line. */
async function matchAll(scope: Scope, batch: Candidate[], args: string[]): Promise<void> {
  const texts = batch.map(({ document: { text } }) =>
    Buffer.from(text.endsWith('\n') || batch.length === 1 ? text : `${text}\n`),
  )
  const input = Buffer.concat(texts)
  let index = 0
  let fileEnd = texts[0]?.length ?? 0
  let byte = 0
  let character = 0
  const advanceTo = (offset: number): number => {
    character += input.toString('utf8', byte, offset).length
    byte = offset
    return character
  }
  for await (const { data } of lineEvents(scope.runOn(input, args))) {
    while (data.absolute_offset >= fileEnd && index < batch.length - 1) {
      ;[byte, character] = [fileEnd, 0]
      fileEnd += texts[++index]?.length ?? 0
    }
    for (const { start, end, replacement = {} } of data.submatches) {
      // An empty match can fall between the bytes of one character.
      if (((input[data.absolute_offset + start] ?? 0) & 0xc0) === 0x80) continue
      const [from, to] = [advanceTo(data.absolute_offset + start), advanceTo(data.absolute_offset + end)]
      batch[index]?.replacements.push({ start: from, end: to, text: textOf(replacement) })
    }
  }
}

export async function replaceInFiles(
  searcher: Searcher,
  query: SearchQuery,
  replacement: string,
): ReturnType<Search['replace']> {
  const { stage } = searcher
  const scope = openScope(searcher, query)
  const onDisk = (await pathsIn(scope, ['--files-with-matches', ...queryArgs(query)])).filter((path) =>
    scope.admits(path),
  )
  assertFewEnough(onDisk.length)
  const staged = [...stage.pending.keys()].filter((path) => isWithin(scope.top, path))
  const others = [...(await legacyFiles(scope, query)), ...staged].filter((path) => scope.admits(path))

  const args = [...queryArgs(query), `--replace=${templateOf(replacement, query.regex)}`]
  const result: Omit<Awaited<ReturnType<Search['replace']>>, 'leftOut'> = { files: [], changes: [], seen: [] }
  let batch: Candidate[] = []
  let batched = 0

  async function finishBatch(): Promise<void> {
    await matchAll(scope, batch, args)
    for (const { path, shown, document, replacements } of batch) {
      const { changes, seen } = await editedAsIs(stage, path, document, replaceIn(shown, document, replacements))
      if (changes.length === 0) continue
      assertFewEnough(result.files.push({ path: shown, count: replacements.length }))
      result.changes.push(...changes)
      if (stage.known.has(path)) result.seen.push(...seen)
    }
    ;[batch, batched] = [[], 0]
  }

  for (const path of [...new Set([...onDisk, ...others])].sort()) {
    const info = infoAt(stage, path)
    const document = info.kind === 'file' ? await openForEdit(stage, info) : undefined
    if (!document?.text) continue
    batch.push({ path, shown: info.shown, document, replacements: [] })
    batched += document.text.length
    // A match that can span lines could also span two files.
    if (batched > BATCH_CHARACTERS || spansLines(query)) await finishBatch()
  }
  if (batch.length > 0) await finishBatch()
  return { ...result, leftOut: scope.leftOut() }
}

function replaceIn(shown: string, document: TextDocument, replacements: Replacement[]): TextDocument {
  try {
    return applyReplacements(document, replacements)
  } catch (error) {
    throw error instanceof ToolError ? new ToolError(`${shown}: ${error.message}`) : error
  }
}
