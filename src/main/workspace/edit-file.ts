// Turns a tool's edit into a change set, merged with whatever changed since the model read the file. Nothing is
// written here: write/commit.ts does that once the change is allowed.
import { readFileSync } from 'node:fs'
import { FILE_LIMIT, type EditBasis, type Edited, type LineSplice, type PathInfo } from '../api/files'
import type { TextDocument } from '../api/text'
import { ToolError } from '../api/tool'
import { assertNotebookOpens, editCells, isNotebook } from './notebook/edit'
import { documentOf, encode, guessLike, toLf } from './text/codec'
import { splitLines } from './text/lines'
import { isSameEdit, merge } from './text/merge'
import { hashOf } from './write/blobs'
import { Conflict } from './write/plan'
import { ABSENT, storedDocument } from './write/state'
import { counted } from '../api/limits'
import { spliceLines } from './text/edit'
import { assertNoPlaceholder, checkContent, findPlainPlaceholder } from './content-checks'
import { assertMayCreate, assertNotRemovedByOthers } from './new-path'
import { UNKNOWN_VERSION } from './seen'
import {
  assertFile,
  documentAt,
  fileChange,
  locate,
  MissingPath,
  missingFolders,
  tooLargeToEdit,
  type Stage,
} from './stage'

type Edit = (document: TextDocument) => TextDocument

/** The version that the model knows: `current` if it knows none, and undefined if that version is not stored. */
async function knownVersion(stage: Stage, path: string, current: TextDocument): Promise<TextDocument | undefined> {
  const { hash } = stage.known.get(path) ?? {}
  if (hash === undefined || hash === hashOf(current.bytes)) return current
  return storedDocument(stage.blobs, { hash }, guessLike(current, stage.encoding))
}

/** Records that `current` became `result`, while the model's own picture went from `base` to `ours`. */
function outcome(
  stage: Stage,
  path: string,
  current: TextDocument,
  result: TextDocument,
  base?: TextDocument,
  ours?: TextDocument,
): Edited {
  assertNotebookOpens(path, current.text, result.text)
  const changes = fileChange(stage, path, current, result)
  if (!stage.beforeReply?.has(path)) stage.beforeReply?.set(path, { version: base, splices: [] })
  const seen =
    base && ours
      ? { hash: stage.blobs.put(ours.bytes).hash, encoding: ours.encoding, editOf: hashOf(base.bytes) }
      : { hash: UNKNOWN_VERSION }
  return { changes, seen: [{ path, ...seen }], merged: base !== current }
}

/** Records an edit of the file as it is now. The model's known version gains that edit, and nothing it has not seen. */
async function outcomeAsIs(stage: Stage, path: string, current: TextDocument, result: TextDocument): Promise<Edited> {
  const base = await knownVersion(stage, path, current)
  const ours = base === current ? result : base && unlessRefused(() => merge(current.text, result.text, base))
  return outcome(stage, path, current, result, base, ours)
}

/** Checks and records text that the model wrote into the file as it is now. */
export async function editedAsIs(
  stage: Stage,
  path: string,
  current: TextDocument,
  result: TextDocument,
): Promise<Edited> {
  checkContent(stage, path, current.text, result.text)
  return outcomeAsIs(stage, path, current, result)
}

function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    if (error instanceof ToolError) return undefined
    throw error
  }
}

export async function textFileAt(stage: Stage, info: PathInfo): Promise<TextDocument> {
  assertFile(info)
  if (info.size > FILE_LIMIT.editBytes) throw tooLargeToEdit(info.shown, info.size)
  const document = await documentAt(stage, info.path)
  if (!document)
    throw new ToolError(`${info.shown} is a binary file, which cannot be edited as text`, { advice: 'Use a command.' })
  return document
}

async function openForEdit(stage: Stage, given: string): Promise<PathInfo & { current: TextDocument }> {
  const info = locate(stage, given)
  if (info.kind !== 'absent') return { ...info, current: await textFileAt(stage, info) }
  assertNotRemovedByOthers(stage, info)
  throw new MissingPath(info, 'Check the path, or create the file with write_file.')
}

interface Step {
  before: TextDocument
  after: TextDocument
}

/** Makes a step in `base`, which may hold edits of this reply that the step does not. */
function carryInto(base: TextDocument, { before, after }: Step, shown: string): TextDocument {
  const ours = before.bytes.equals(base.bytes) ? after : merge(before.text, after.text, base)
  if (ours) return ours
  throw new ToolError(`An earlier call of this reply changed ${shown} in the same place`, {
    advice:
      'This call wrote nothing. Line numbers in one reply all mean the file as it was before the reply. Read it again.',
  })
}

/** `edit` gets the version that the model knew before its reply, since that is what its line numbers count in. */
async function editByLine(stage: Stage, given: string, edit: (numbered: TextDocument) => Step): Promise<Edited> {
  const { path, shown, current } = await openForEdit(stage, given)
  if (isNotebook(path, current.text)) {
    throw new ToolError(`${shown} is a notebook, whose lines a read and a search number differently`, {
      advice: 'Quote its cells with apply_diff.',
    })
  }
  const base = await knownVersion(stage, path, current)
  const { version: numbered } = stage.beforeReply?.get(path) ?? { version: base }
  if (!base || !numbered) throw new Conflict(shown, 'and its lines may have moved')
  const step = edit(numbered)
  checkContent(stage, path, step.before.text, step.after.text)
  const ours = carryInto(base, step, shown)
  const result = base === current ? ours : merge(base.text, ours.text, current)
  if (!result) throw new Conflict(shown)
  return outcome(stage, path, current, result, base, ours)
}

/** The edit made on `current`, if it changes there the very words that it changes in `base`. */
function afterFormatting(
  base: TextDocument,
  ours: TextDocument,
  current: TextDocument,
  edit: Edit,
): TextDocument | undefined {
  const result = unlessRefused(() => edit(current))
  const isSame = result && isSameEdit({ base: base.text, ours: ours.text, theirs: current.text, result: result.text })
  return isSame ? result : undefined
}

export async function editFile(stage: Stage, given: string, basis: EditBasis, change: Edit): Promise<Edited> {
  if (basis === 'lines') return editByLine(stage, given, (before) => ({ before, after: change(before) }))
  const { path, shown, current } = await openForEdit(stage, given)
  if (basis === 'nothing') return outcomeAsIs(stage, path, current, change(current))
  if (basis === 'whole' && !stage.known.get(path)?.whole) {
    throw new ToolError(`${shown} exists, and you have not seen all of it`, {
      advice: 'Read it with read_file first, or change it with apply_diff.',
    })
  }

  const edit: Edit = (document) =>
    editCells(path, document, (before) => {
      const after = change(before)
      checkContent(stage, path, before.text, after.text)
      return after
    })
  const editKnown: Edit = (known) => {
    // A diff that does not fit the version before the reply builds on the reply's earlier edits.
    const before = basis === 'diff' ? stage.beforeReply?.get(path)?.version : undefined
    const after = before && unlessRefused(() => edit(before))
    return before && after ? carryInto(known, { before, after }, shown) : edit(known)
  }
  const base = await knownVersion(stage, path, current)
  const quotesText = basis !== 'whole' && base !== current
  const ours = base && (quotesText ? unlessRefused(() => editKnown(base)) : editKnown(base))
  if (base && ours) {
    const merged = base === current ? ours : merge(base.text, ours.text, current)
    const result = merged ?? (quotesText ? afterFormatting(base, ours, current, edit) : undefined)
    if (!result) throw new Conflict(shown)
    return outcome(stage, path, current, result, base, ours)
  }
  if (!quotesText) throw new Conflict(shown, 'and its lines may have moved')
  // The model may have the newer text from elsewhere, such as a command's output.
  return outcomeAsIs(stage, path, current, edit(current))
}

/** The text of a file that a waiting change removes. Adding the file again rewrites that text. */
function removedText({ pending, blobs }: Stage, path: string): string {
  const before = pending.get(path)?.before
  if (before?.kind !== 'file' || before.size > FILE_LIMIT.editBytes) return ''
  return documentOf(readFileSync(blobs.pathOf(before.hash)), before.encoding ?? 'utf-8').text
}

export function createFile(stage: Stage, given: string, content: string): Edited {
  const info = locate(stage, given)
  const { path, shown, kind } = info
  if (kind !== 'absent') throw new ToolError(`${shown} exists already`, { advice: 'Use another path.' })
  if (/[\\/]$/.test(given))
    throw new ToolError(`${given} names a folder`, { advice: 'Give the path of a file; its folders are made for you.' })
  assertMayCreate(stage, info)
  checkContent(stage, path, removedText(stage, path), toLf(content))
  assertNotebookOpens(path, undefined, content)
  stage.beforeReply?.delete(path)
  const { encoding } = documentOf(Buffer.alloc(0), stage.encoding === 'auto' ? 'utf-8' : stage.encoding)
  const bytes = encode(content, encoding)
  if (bytes.length > FILE_LIMIT.editBytes) throw tooLargeToEdit(shown, bytes.length)

  const folders = missingFolders(stage, path)
  const stored = stage.blobs.put(bytes)
  const total = splitLines(content).length
  return {
    changes: [...folders, { path, before: ABSENT, after: { kind: 'file', ...stored, encoding } }],
    seen: [{ path, hash: stored.hash, encoding, lines: { from: 1, to: total, total } }],
    merged: false,
  }
}

// Edits by line number. All those of one reply count in the same version, so they are applied to it together.

const overlap = (a: LineSplice, b: LineSplice): boolean => a.line < b.line + b.count && b.line < a.line + a.count

/** Applies splices from the bottom up, so that none moves another's lines. Insertions at one line keep their order. */
const applyAll = (document: TextDocument, splices: LineSplice[]): TextDocument =>
  splices
    .toSorted((a, b) => a.line - b.line || a.count - b.count)
    .reduceRight((soFar, { line, count, content }) => spliceLines(soFar, line, count, content), document)

function assertInRange(shown: string, { text }: TextDocument, { line, count }: LineSplice): void {
  const total = splitLines(text).length
  const last = line + count - 1
  if (last <= total) return
  const size = `${shown} has ${counted(total, 'line')}`
  throw new ToolError(
    count === 0
      ? `line is ${line}, but ${size}. To append, use ${total + 1}.`
      : `end_line is ${last}, but ${size}. Read it again and correct the range.`,
  )
}

export async function spliceFile(stage: Stage, given: string, splice: LineSplice): Promise<Edited> {
  const { path, shown } = locate(stage, given)
  const earlier = stage.beforeReply?.get(path)?.splices ?? []
  const edited = await editByLine(stage, given, (numbered) => {
    assertInRange(shown, numbered, splice)
    if (earlier.some((other) => overlap(other, splice))) {
      throw new ToolError(`An earlier call of this reply changed those lines of ${shown}`, {
        advice:
          'This call wrote nothing. Line numbers in one reply all mean the file as it was before the reply. Read it again.',
      })
    }
    const after = applyAll(numbered, [...earlier, splice])
    if (earlier.length > 0) {
      const advice = 'This call wrote nothing, but the earlier ones stand. Read the file, and write that text out.'
      assertNoPlaceholder(numbered.text, after.text, advice)
    }
    return { before: applyAll(numbered, earlier), after }
  })
  stage.beforeReply?.get(path)?.splices.push(splice)
  // An earlier or later reply may delete the lines that it is meant to stand for.
  return { ...edited, placeholder: findPlainPlaceholder(splice.content) }
}
