// Merges of stored versions of a file. Each is undefined unless all are text, and the changes do not collide.
import { attempt } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import type { TextDocument } from '../../api/text'
import { guessLike } from '../text/codec'
import { assertEncodingKnown } from '../text/encoding'
import { merge, mergeBytes } from '../text/merge'
import type { Blobs } from './blobs'
import { sameContent, sameState, storedDocument } from './state'
import { withJournalledOwner } from './attributes'

type FileState = Extract<PathState, { kind: 'file' }>
type Sides = Pick<Change, 'before' | 'after'>
type Merge<Given = Sides> = (
  blobs: Blobs,
  change: Given,
  current: PathState,
  preferred: string,
) => Promise<FileState | undefined>
type Documents = Record<'base' | 'ours' | 'theirs', TextDocument>

async function documentsOf(
  blobs: Blobs,
  { before, after }: Sides,
  current: PathState,
  preferred: string,
): Promise<Documents | undefined> {
  if (before.kind !== 'file' || after.kind !== 'file' || current.kind !== 'file') return undefined
  const [base, ours] = await Promise.all([before, after].map((state) => storedDocument(blobs, state, preferred)))
  const theirs = ours && (await storedDocument(blobs, current, guessLike(ours, preferred)))
  return base && ours && theirs && { base, ours, theirs }
}

function storeText(blobs: Blobs, merged: TextDocument | undefined): FileState | undefined {
  return merged && { kind: 'file', ...blobs.put(merged.bytes), encoding: merged.encoding }
}

function storeBytes(blobs: Blobs, { ours, theirs }: Documents, bytes: Buffer | undefined): FileState | undefined {
  const encoding = ours.encoding === theirs.encoding ? ours.encoding : undefined
  return bytes && { kind: 'file', ...blobs.put(bytes), encoding }
}

/** Makes a proposed change in `current`. Its lines take the encoding and the line ends that they find there. */
export const mergeProposal: Merge<Change> = async (blobs, change, current, preferred) => {
  const documents = await documentsOf(blobs, change, current, preferred)
  if (!documents) return undefined
  const { base, ours, theirs } = documents
  const merged = merge(base.text, ours.text, theirs)
  // The proposal was checked in its own encoding, but the file may have been saved in another since.
  if (merged && theirs.encoding !== ours.encoding) assertEncodingKnown(change.path, theirs, merged.text, preferred)
  return storeText(blobs, merged)
}

/** Makes a change in `current` with the very bytes of its lines. */
export const mergeExactly: Merge = async (blobs, change, current, preferred) => {
  const documents = await documentsOf(blobs, change, current, preferred)
  return documents && storeBytes(blobs, documents, mergeBytes(documents))
}

/**
 * What to propose for a conflict: `restored`, with those of the user's `edits` that do not collide. Where the formats
 * differ, their lines are converted to that of `restored`, whose own bytes stay.
 */
export const mergeAroundConflicts: Merge = async (blobs, edits, restored, preferred) => {
  const documents = await documentsOf(blobs, edits, restored, preferred)
  if (!documents) return undefined
  const { base, ours, theirs } = documents
  const options = { skipsConflicts: true }
  // The text merge throws where the old encoding cannot hold what the user wrote.
  const convert = (): TextDocument | undefined => attempt(() => merge(base.text, ours.text, theirs, options))
  return storeBytes(blobs, documents, mergeBytes(documents, options)) ?? storeText(blobs, convert())
}

/** Sums up a series of commits. What the user saved between two of them counts as having been there before. */
export async function netChanges(blobs: Blobs, commits: Change[], encoding: string): Promise<ChangeSet> {
  const net = new Map<string, Change>()
  for (const { path, before, after, movedFrom } of commits.map(withJournalledOwner)) {
    const earlier = net.get(path)
    let start = earlier?.before ?? before
    if (earlier && !sameContent(earlier.after, before)) {
      // If their save cannot be told from the earlier changes, those are left out rather than theirs put in.
      start = (await mergeExactly(blobs, { before: earlier.after, after: before }, earlier.before, encoding)) ?? before
    }
    net.set(path, {
      path,
      before: start,
      after,
      movedFrom: movedFrom === undefined ? earlier?.movedFrom : (net.get(movedFrom)?.movedFrom ?? movedFrom),
    })
  }
  return [...net.values()].filter(({ before, after }) => !sameState(before, after))
}
