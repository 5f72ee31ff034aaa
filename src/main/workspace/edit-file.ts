import { FILE_LIMIT, type EditBasis, type Edited, type PathInfo } from '../api/files'
import type { TextDocument } from '../api/text'
import { ToolError } from '../api/tool'
import { UNKNOWN_VERSION } from './seen'
import { assertFile, documentAt, fileChange, locate, missingFolders, tooLargeToEdit, type Stage } from './stage'
import { documentOf, encode, guessLike } from './text/codec'
import { splitLines } from './text/lines'
import { merge } from './text/merge'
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
  const changes = fileChange(stage, path, current, result)
  const seen =
    base && ours
      ? { hash: stage.blobs.put(ours.bytes).hash, encoding: ours.encoding, editOf: hashOf(base.bytes) }
      : { hash: UNKNOWN_VERSION }
  return { changes, seen: [{ path, ...seen }], merged: base !== current }
}

/** For an edit made on the file as it is. The model's picture gains that edit, and nothing that it has not seen. */
export async function editedAsIs(
  stage: Stage,
  path: string,
  current: TextDocument,
  result: TextDocument,
): Promise<Edited> {
  const base = await knownVersion(stage, path, current)
  const ours = base === current ? result : base && attempt(() => merge(current.text, result.text, base))
  return outcome(stage, path, current, result, base, ours)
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
  if (!document) throw new ToolError(`${info.shown} is a binary file, which cannot be edited as text. Use a command.`)
  return document
}

export async function editFile(stage: Stage, given: string, basis: EditBasis, edit: Edit): Promise<Edited> {
  const info = locate(stage, given)
  const { path, shown } = info
  if (info.kind === 'absent')
    throw new ToolError(`${shown} does not exist. Check the path, or create the file with write_file.`)
  const current = await textFileAt(stage, info)
  if (basis === 'nothing') return editedAsIs(stage, path, current, edit(current))
  if (basis === 'whole' && !stage.known.get(path)?.whole) {
    throw new ToolError(
      `${shown} exists, and you have not seen all of it. Read it with read_file first, or change it with apply_diff.`,
    )
  }

  const base = await knownVersion(stage, path, current)
  const quotesText = basis === 'text' && base !== current
  const ours = base && (quotesText ? attempt(() => edit(base)) : edit(base))
  if (base && ours) {
    const result = base === current ? ours : merge(base.text, ours.text, current)
    if (!result) throw new Conflict(shown)
    return outcome(stage, path, current, result, base, ours)
  }
  if (!quotesText) throw new Conflict(shown, 'and its lines may have moved')
  // The model may have the newer text from elsewhere, such as a command's output.
  return editedAsIs(stage, path, current, edit(current))
}

export function createFile(stage: Stage, given: string, content: string): Edited {
  const { path, shown, kind } = locate(stage, given)
  if (kind !== 'absent') throw new ToolError(`${shown} exists already. Use another path.`)
  if (/[\\/]$/.test(given))
    throw new ToolError(`${given} names a folder. Give the path of a file; its folders are made for you.`)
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
