// What can happen to one file of a review: it is shown, decided, edited, commented on, or saved in the user's editor.
import { UserError } from '@shared/errors'
import type { Choice, ReviewText, Span } from '@shared/review'
import type { PathState } from '@shared/views'
import type { TextDocument } from '../../api/text'
import { byteLinesOf, mixesFormats } from '../../workspace/text/byte-lines'
import { documentOf, encode, guessLike, toLf } from '../../workspace/text/codec'
import { doubtfulCharacter } from '../../workspace/text/encoding'
import { countChanges, splitLines } from '../../workspace/text/lines'
import { withAccess, type Access } from '../../workspace/write/access'
import type { Blobs } from '../../workspace/write/blobs'
import { captureThrough, opaqueState, sameContent, storedDocument } from '../../workspace/write/state'
import { conflictsOf, targetOf, unitOf, writingChoice, type Draft, type DraftFile, type ParkedHunk } from './state'
import { editHunks, hunksBetween, lineMover, moveHunks, spansOf, withHunks, type DraftHunk } from './hunks'
import { hunksShowAll } from './restore'

export interface Reviewing {
  blobs: Blobs
  /** The `encoding` setting. */
  encoding: string
  draft: Draft
}

/** An undo, a redo or a revert, which brings back bytes where a proposal brings text. */
export const isRestoring = ({ kind, undo }: Draft): boolean => kind === 'applied' || undo !== undefined

/** An absent file reads as an empty one, in the encoding of what would be written there. */
export async function documentFor(
  { blobs, encoding, draft }: Reviewing,
  file: DraftFile,
  state: PathState,
): Promise<TextDocument | undefined> {
  if (state.kind === 'file') return storedDocument(blobs, state, encoding)
  const target = targetOf(draft, file)
  return state.kind === 'absent'
    ? documentOf(Buffer.alloc(0), (target.kind === 'file' && target.encoding) || 'utf-8')
    : undefined
}

/** The two versions that the hunks of an undo or a revert were made from. Undefined unless both are text files. */
export async function restoredVersions(
  reviewing: Reviewing,
  file: DraftFile,
): Promise<{ original: TextDocument; target: TextDocument } | undefined> {
  const { draft } = reviewing
  const { before, after } = file.diff
  if (!isRestoring(draft) || before.kind !== 'file' || after.kind !== 'file') return undefined
  const original = await documentFor(reviewing, file, draft.kind === 'proposed' ? before : after)
  const target = await documentFor(reviewing, file, targetOf(draft, file))
  return original && target && { original, target }
}

/** Gives the file its hunks, if it can have any. Returns the text that they count in. */
export async function openFile(reviewing: Reviewing, file: DraftFile): Promise<string | undefined> {
  const base = (await documentFor(reviewing, file, file.base))?.text
  if (file.hunks !== undefined) return base
  const { diff, choice } = file
  const target = (await documentFor(reviewing, file, targetOf(reviewing.draft, file)))?.text
  const isEdit =
    !diff.movedFrom &&
    diff.after.kind === 'file' &&
    (diff.before.kind === 'file' || reviewing.draft.kind === 'proposed')
  const hunks = isEdit && base !== undefined && target !== undefined ? hunksBetween(base, target) : []
  const versions = hunks.length > 0 ? await restoredVersions(reviewing, file) : undefined
  // What no hunk shows could not be chosen, and would silently stay. Such a file is decided as a whole.
  const isDivisible = hunks.length > 0 && (!versions || hunksShowAll(versions.original, versions.target))
  file.hunks = isDivisible ? hunks.map((hunk) => ({ ...hunk, choice })) : null
  file.lastHunkId = hunks.length
  return base
}

/** The left-hand and the right-hand side. */
function sidesOf({ kind }: Draft, disk: string, written: string): [string, string] {
  return kind === 'proposed' ? [disk, written] : [written, disk]
}

export async function textOf(reviewing: Reviewing, file: DraftFile): Promise<ReviewText | undefined> {
  const { draft } = reviewing
  const base = await openFile(reviewing, file)
  const { version, hunks } = file
  const conflicts = conflictsOf(file)
  const written =
    hunks && base !== undefined
      ? withHunks(base, hunks)
      : (await documentFor(reviewing, file, targetOf(draft, file)))?.text
  if (base === undefined || written === undefined) return undefined
  const [original, modified] = sidesOf(draft, base, written)
  const spans = spansOf(hunks ?? [])
  const shown = (hunks ?? []).map(({ id, start, end, choice, edited = false }, index) => {
    const disk: Span = [start, end]
    const span: Span = spans[index] ?? [0, 0]
    return {
      id,
      choice,
      edited,
      ...(draft.kind === 'proposed' ? { original: disk, modified: span } : { original: span, modified: disk }),
    }
  })
  return {
    version,
    original,
    modified,
    conflicts,
    hunks: shown,
    editable: draft.kind === 'proposed' && Boolean(hunks) && !file.blocked,
  }
}

export function choose(draft: Draft, file: DraftFile, choice: Choice | undefined, hunkId?: number): void {
  if (hunkId === undefined) for (const member of unitOf(draft, file)) member.choice = choice
  for (const hunk of file.hunks ?? []) if (hunkId === undefined || hunk.id === hunkId) hunk.choice = choice
}

export async function comment(reviewing: Reviewing, file: DraftFile, line: number, text: string): Promise<void> {
  const quote = splitLines((await textOf(reviewing, file))?.modified ?? '')[line - 1]?.trim() ?? ''
  const others = file.comments.filter((other) => other.line !== line)
  file.comments = [...others, ...(text.trim() ? [{ line, text, quote }] : [])].sort((a, b) => a.line - b.line)
}

/** Keeps comments, conflicts and counts with the text, as its sides change from `before` to `after`. */
function follow(file: DraftFile, before: [string, string], after: [string, string]): void {
  const move = lineMover(before[1], after[1])
  for (const mark of [...file.comments, ...file.parked]) mark.line = move(mark.line)
  // After the file was empty for a moment, only its text says where a comment belongs.
  const lines = file.comments.length > 0 ? splitLines(after[1]).map((line) => line.trim()) : []
  for (const mark of file.comments) {
    const at = lines.indexOf(mark.quote)
    if (at >= 0 && at === lines.lastIndexOf(mark.quote)) mark.line = at + 1
  }
  Object.assign(file.diff, countChanges(...after))
  file.edited = true
  file.version++
}

export async function edit(reviewing: Reviewing, file: DraftFile, given: string): Promise<void> {
  const base = await openFile(reviewing, file)
  if (base === undefined || !file.hunks || reviewing.draft.kind !== 'proposed')
    throw new UserError('review.notEditable')
  const before = withHunks(base, file.hunks)
  const text = toLf(given)
  if (text === before) return
  const document = await documentFor(reviewing, file, file.base)
  const encoding = document?.encoding ?? 'utf-8'
  if (document && doubtfulCharacter(document, text, reviewing.encoding) !== undefined)
    throw new UserError('review.unknownEncoding', { path: file.diff.path })
  const hunks = editHunks(base, file.hunks, text, () => ++file.lastHunkId)
  try {
    for (const hunk of hunks) encode(hunk.text.replaceAll('\ufffd', ''), encoding)
  } catch {
    throw new UserError('review.cannotEncode', { path: file.diff.path, encoding })
  }
  file.hunks = hunks
  follow(file, [base, before], [base, text])
}

/** Moves the file's change onto what the disk holds now. Says whether that changed anything. */
export async function catchUp(
  reviewing: Reviewing,
  file: DraftFile,
  expected: (path: string) => PathState | undefined,
): Promise<boolean> {
  const { blobs, draft } = reviewing
  const wanted = file.paths.map((path) => (file.paths.length === 1 ? file.base : expected(path)))
  async function look(access: Access): Promise<PathState[]> {
    const isOpaque = [file.diff.before, file.diff.after].some(({ kind }) => kind === 'opaque')
    const found: PathState[] = []
    for (const path of file.paths)
      found.push(isOpaque ? opaqueState(access.lstat(path)) : await captureThrough(access, blobs, path))
    return found
  }
  const states = await withAccess(look, { opens: isRestoring(draft) }).catch(() => [])
  const [current] = states
  const wasBlocked = file.blocked === true
  file.blocked = !wanted.every((state, index) => state && states[index] && sameContent(states[index], state))
  if (!file.blocked) return wasBlocked

  const base = await openFile(reviewing, file)
  const old = await documentFor(reviewing, file, file.base)
  const saved =
    old &&
    file.base.kind === 'file' &&
    current?.kind === 'file' &&
    (await storedDocument(blobs, current, guessLike(old, reviewing.encoding)))
  if (!saved || !file.hunks || base === undefined) return !wasBlocked
  const versions = await restoredVersions(reviewing, file)
  if (versions && mixesFormats(byteLinesOf(versions.original), byteLinesOf(versions.target), byteLinesOf(saved)))
    return !wasBlocked

  const hunks: DraftHunk[] = []
  const parked: (Omit<ParkedHunk, 'line'> & { from: string })[] = []
  const candidates = [...file.hunks.map((hunk) => ({ hunk, base: file.base })), ...file.parked]
  for (const group of Map.groupBy(candidates, (candidate) => JSON.stringify(candidate.base)).values()) {
    const state = group[0]?.base ?? file.base
    const from = (await documentFor(reviewing, file, state))?.text ?? ''
    const own = group.map(({ hunk }) => hunk).sort((a, b) => a.start - b.start || a.end - b.end)
    const { moved, made } = moveHunks(from, own, saved.text)
    const free = moved.filter(
      ({ start, end }) => !hunks.some((other) => start === other.start || (start < other.end && other.start < end)),
    )
    hunks.push(...free)
    for (const hunk of own.filter(({ id }) => !free.some((other) => other.id === id))) {
      // What was not going to be written conflicts with nothing.
      const isConflict = !made.includes(hunk) && (hunk.choice ?? writingChoice(draft)) === writingChoice(draft)
      parked.push({ hunk, base: state, isConflict, from })
    }
  }
  hunks.sort((a, b) => a.start - b.start || a.end - b.end)

  const after = sidesOf(draft, saved.text, withHunks(saved.text, hunks))
  follow(file, sidesOf(draft, base, withHunks(base, file.hunks)), after)
  const movers = new Map([...new Set(parked.map(({ from }) => from))].map((from) => [from, lineMover(from, after[1])]))
  file.parked = parked.map(({ from, ...rest }) => ({ ...rest, line: movers.get(from)?.(rest.hunk.start + 1) ?? 1 }))
  Object.assign(file, { hunks, base: { ...current, encoding: saved.encoding }, blocked: false })
  return true
}
