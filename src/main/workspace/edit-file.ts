import { readFileSync } from 'node:fs'
import { FILE_LIMIT, type EditBasis, type Edited, type PathInfo } from '../api/files'
import type { TextDocument } from '../api/text'
import { ToolError } from '../api/tool'
import { checkContent } from './content-checks'
import { assertMayCreate, assertNotRemovedByOthers } from './new-path'
import { assertNotebookOpens, editCells, isNotebook } from './notebook/edit'
import { UNKNOWN_VERSION } from './seen'
import { assertFile, documentAt, fileChange, locate, missingFolders, tooLargeToEdit, type Stage } from './stage'
import { documentOf, encode, guessLike, toLf } from './text/codec'
import { splitLines } from './text/lines'
import { merge } from './text/merge'
import { isSameEdit } from './text/reformatted'
import { hashOf } from './write/blobs'
import { Conflict } from './write/plan'
import { ABSENT, storedDocument } from './write/state'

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

/** For an edit made on the file as it is. The model's picture gains that edit, and nothing that it has not seen. */
async function outcomeAsIs(stage: Stage, path: string, current: TextDocument, result: TextDocument): Promise<Edited> {
  const base = await knownVersion(stage, path, current)
  const ours = base === current ? result : base && attempt(() => merge(current.text, result.text, base))
  return outcome(stage, path, current, result, base, ours)
}

/** For text that the model wrote, put into the file as it is. */
export async function editedAsIs(
  stage: Stage,
  path: string,
  current: TextDocument,
  result: TextDocument,
): Promise<Edited> {
  checkContent(stage, path, current.text, result.text)
  return outcomeAsIs(stage, path, current, result)
}

function attempt<T>(work: () => T): T | undefined {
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
  throw new ToolError(`${info.shown} does not exist`, { advice: 'Check the path, or create the file with write_file.' })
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
export async function editByLine(stage: Stage, given: string, edit: (numbered: TextDocument) => Step): Promise<Edited> {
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
  const result = attempt(() => edit(current))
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
    const after = before && attempt(() => edit(before))
    return before && after ? carryInto(known, { before, after }, shown) : edit(known)
  }
  const base = await knownVersion(stage, path, current)
  const quotesText = basis !== 'whole' && base !== current
  const ours = base && (quotesText ? attempt(() => editKnown(base)) : editKnown(base))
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
