// From a finished review to the changes to write, and to what the model is told.
import { join } from 'node:path'
import { createPatch } from 'diff'
import type { Remarks } from '@shared/conversation'
import { UserError } from '@shared/errors'
import type { Choice } from '@shared/review'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { reasonOf } from '../../api/tool'
import type { TextDocument } from '../../api/text'
import { upwards } from '../../workspace/paths'
import { applyReplacements, rewrite } from '../../workspace/text/edit'
import { splitLines, startsOf } from '../../workspace/text/lines'
import { withAccess, type Access } from '../../workspace/write/access'
import { attributesToSet, ownerOf, sameOwner } from '../../workspace/write/attributes'
import { modeIn, sameContent } from '../../workspace/write/state'
import {
  conflictRows,
  conflictsOf,
  isUndecided,
  targetOf,
  unitOf,
  writingChoice,
  type ReviewFileState,
  type ReviewState,
} from './state'
import type { Fate, Fates } from './fates'
import { choose, documentFor, isRestoring, openFile, restoredVersions, type ReviewContext } from './file'
import { restoreHunks, withHunks } from './hunks'

const DIFF_TIME_LIMIT_MS = 1000

export interface ReviewOutcome {
  changes: ChangeSet
  /** The user turned down all or part of what was proposed. */
  refusedAny: boolean
  /** Tells the model all that did not go as it proposed, and the user's comments. It may be empty. */
  report: string
  fates?: Fates
  remarks?: Remarks
  /** The user has decided nothing, and wants another proposal. */
  requestsChanges?: boolean
  /** Opens the review again, so that a commit that fails does not lose what the user decided and typed. */
  reopen?: () => void
}

interface FileOutcome {
  changes: ChangeSet
  /** The user chose not to write some of what could have been written. */
  isRefused: boolean
  fate: Fate
  lines: string[]
}

const hunksOnly = (before: string, after: string): string =>
  createPatch('', before, after, '', '', { context: 2, timeout: DIFF_TIME_LIMIT_MS })
    ?.replace(/^[^]*?(?=^@@)/m, '')
    .trimEnd() ?? '(Too much to show. Read the file.)'

/** The mode, the owner and the attributes that a change sets. Otherwise the first two are those of `base`. */
function attributesAfter({ before, after }: Change, base: PathState) {
  const isNew = before.kind === 'absent'
  return {
    mode: modeIn(isNew || modeIn(before) !== modeIn(after) ? after : base),
    owner: ownerOf(isNew || !sameOwner(ownerOf(before), ownerOf(after)) ? after : base),
    attributes: attributesToSet(before, after, base),
  }
}

/** The file with only the chosen hunks. Those of a proposal are spliced into its bytes like any other edit. */
async function withChosen(
  context: ReviewContext,
  file: ReviewFileState,
  change: Change,
  isChosen: (choice?: Choice) => boolean,
): Promise<{ changes: ChangeSet; text: string }> {
  const base = await documentFor(context, file, file.base)
  if (!base) throw new UserError('review.lost', { path: file.diff.path })
  const starts = startsOf(splitLines(base.text))
  const chosen = (file.hunks ?? []).filter(({ choice }) => isChosen(choice))
  // A new file keeps the line ends and the BOM that it was proposed with.
  const proposed = file.base.kind === 'absent' ? await documentFor(context, file, change.after) : undefined
  if (chosen.length === 0 && !proposed) return { changes: [], text: base.text }
  const versions = await restoredVersions(context, file)
  const hunks = file.hunks ?? []
  const build = (): TextDocument => {
    if (proposed) return rewrite(proposed, withHunks('', chosen))
    if (versions) return restoreHunks({ ...versions, base, hunks }, chosen)
    const replacements = chosen.map(({ start, end, text }) => ({
      start: starts[start] ?? 0,
      end: starts[end] ?? 0,
      text,
    }))
    return applyReplacements(base, replacements)
  }
  try {
    const result = build()
    // A mode and an owner belong to no hunk, so they go back with the whole file.
    const isWhole = isRestoring(context.review) && chosen.length === hunks.length
    const attributes = isWhole ? attributesAfter(change, file.base) : { mode: modeIn(file.base) }
    const after = {
      kind: 'file',
      ...context.blobs.put(result.bytes),
      encoding: result.encoding,
      ...attributes,
    } as const
    return { changes: [{ path: change.path, before: file.base, after }], text: result.text }
  } catch (error) {
    throw new UserError('review.cannotWrite', { path: file.diff.path, cause: reasonOf(error) })
  }
}

const commentsOn = ({ comments, diff }: ReviewFileState): string[] =>
  comments.map(
    ({ line, quote, text }) => `Comment on ${diff.path}:${line} (${JSON.stringify(quote.slice(0, 200))}): ${text}`,
  )

const noteOf = ({ note }: ReviewState): string[] => (note.trim() ? [`The user's note: ${note.trim()}`] : [])

/** What the user has said in a review, without what they have decided. */
export const remarksOf = (review: ReviewState): string =>
  [...noteOf(review), ...review.files.flatMap(commentsOn)].join('\n')

/** The same as data, for people to read. Undefined if the user has said nothing. */
export function remarksIn({ note, files }: ReviewState): Remarks | undefined {
  const comments = files.flatMap(({ comments, diff }) => comments.map((one) => ({ ...one, path: diff.path })))
  return note.trim() || comments.length > 0 ? { note: note.trim() || undefined, comments } : undefined
}

/** A save has left nothing of the change to accept, so closing the review does not turn it down. */
const isOvertaken = (file: ReviewFileState): boolean =>
  file.blocked ? !file.wasRejected : file.hunks?.length === 0 && conflictsOf(file).length > 0

async function outcomeOfFile(
  context: ReviewContext,
  file: ReviewFileState,
  own: ChangeSet,
  rest: Choice,
): Promise<FileOutcome> {
  const { review } = context
  const { path } = file.diff
  const isProposed = review.kind === 'proposed'
  const isChosen = (choice = rest): boolean => choice === writingChoice(review)
  const choices = file.hunks?.length ? file.hunks.map(({ choice }) => isChosen(choice)) : [isChosen(file.choice)]
  const count = choices.filter(Boolean).length
  const taken = count === choices.length ? 'all' : count > 0 ? 'some' : 'none'
  const lines = commentsOn(file)
  const [change] = own

  const unwritten = (fate: Fate, why: string): FileOutcome => ({
    changes: [],
    isRefused: fate === 'rejected',
    fate,
    lines: [...lines, ...(isProposed ? [`${path}: ${why}`] : [])],
  })
  const overtaken = unwritten('conflict', 'not written, because it has changed since. Read it again.')

  if (taken === 'none') return isOvertaken(file) ? overtaken : unwritten('rejected', 'rejected, and left as it was.')
  const isBlocked = unitOf(review, file).some(({ blocked }) => blocked)
  // Closing would drop what the user typed, or look as if a revert had worked.
  if (isBlocked && (!isProposed || file.hunks?.some(({ edited }) => edited)))
    throw new UserError(`review.blocked.${review.kind}`, { path })
  if (isBlocked || !change || isOvertaken(file)) return overtaken
  if (taken === 'all' && !file.edited)
    return {
      changes: own,
      isRefused: false,
      fate: 'written',
      lines: [...lines, ...(isProposed ? [] : [`${path}: your change was reverted. Read it before you rely on it.`])],
    }

  const { changes, text } = await withChosen(context, file, change, isChosen)
  const known = (await documentFor(context, file, isProposed ? targetOf(review, file) : file.base))?.text ?? ''
  const hasTyping = file.hunks?.some(({ edited, choice }) => edited && isChosen(choice))
  const wasSaved = !sameContent(file.base, change.before)
  const facts = [
    `${file.hunks?.length ? count : 0} of ${file.hunks?.length ?? 0} hunks ${isProposed ? 'accepted' : 'reverted'}`,
    ...(hasTyping ? ['with edits by the user'] : []),
    ...(wasSaved ? ['on top of what the user saved meanwhile'] : []),
    ...(conflictsOf(file).length > 0 ? [`and ${conflictsOf(file).length} more left out for colliding with that`] : []),
  ]
  if (text !== known)
    lines.push(`${path}: ${facts.join(', ')}. From your version to what the file holds now:\n${hunksOnly(known, text)}`)
  const isAltered =
    taken === 'some' || hasTyping || !wasSaved || file.parked.some(({ hunk }) => hunk.choice === 'rejected')
  const fate = isAltered ? 'altered' : conflictsOf(file).length > 0 ? 'partConflict' : 'merged'
  return { changes, isRefused: taken === 'some', fate, lines }
}

/** Works out the changes to write and the report. `rest` is the choice for whatever is still undecided. */
export async function outcomeOf(context: ReviewContext, rest: Choice): Promise<ReviewOutcome> {
  const { review } = context
  const byPath = new Map(review.changes.map((change) => [change.path, change]))
  const outcomes: FileOutcome[] = []
  for (const file of review.files)
    outcomes.push(
      await outcomeOfFile(
        context,
        file,
        file.paths.flatMap((path) => byPath.get(path) ?? []),
        rest,
      ),
    )

  // A new folder comes with the first thing in it, and an old one goes only if all in it does.
  const chosen = new Map(outcomes.flatMap(({ changes }) => changes).map((change) => [change.path, change]))
  const listed = new Set(review.files.flatMap(({ paths }) => paths))
  const above = (paths: string[]): Set<string> => new Set(paths.flatMap((path) => upwards(path).slice(1)))
  const needed = above([...chosen.keys()])
  const stillUsed = above([...listed].filter((path) => !chosen.has(path)))
  // A folder that holds something of the user's stays.
  function markFoldersInUse(access: Access): void {
    for (const { path, before, after } of review.changes) {
      if (before.kind !== 'folder' || after.kind === 'folder' || !access.lstat(path)?.isDirectory()) continue
      if (access.list(path).every((name) => byPath.has(join(path, name)))) continue
      for (const folder of upwards(path)) stillUsed.add(folder)
    }
  }
  await withAccess(markFoldersInUse, { opens: isRestoring(review) })
  const changes = review.changes.flatMap((change): ChangeSet => {
    const { path, before, after } = change
    if (before.kind === 'folder' && after.kind === 'absent')
      return !stillUsed.has(path) && (chosen.has(path) || (!listed.has(path) && needed.has(path))) ? [change] : []
    return [chosen.get(path) ?? (needed.has(path) && after.kind === 'folder' ? change : [])].flat()
  })

  const refusedAny = review.kind === 'proposed' && outcomes.some(({ isRefused }) => isRefused)
  const report = [...noteOf(review), ...outcomes.flatMap(({ lines }) => lines)].join('\n')
  const fates = Object.fromEntries(
    review.files.map(({ diff }, index) => [diff.path, outcomes[index]?.fate ?? 'written']),
  )
  return { changes, refusedAny, report, fates, remarks: remarksIn(review) }
}

// The choices of a review as a whole: those that it still needs, and what they come to.

/** Returns a test of whether a file, or another of its unit, passes `test`. */
function inUnitWith(
  { files }: ReviewState,
  test: (file: ReviewFileState) => boolean,
): (file: ReviewFileState) => boolean {
  const units = new Set(files.filter(test).map(({ unit }) => unit))
  return (file) => (file.unit === undefined ? test(file) : units.has(file.unit))
}

/** Works out the hunks of the files that nobody has looked at, where there may be several, so that all are counted. */
export async function openForTally(context: ReviewContext): Promise<void> {
  for (const file of context.review.files) {
    const { before, after, added, removed } = file.diff
    if (file.hunks === undefined && before.kind === 'file' && after.kind === 'file' && added + removed > 1)
      await openFile(context, file)
  }
}

/** Taking all back passes over conflicts, since each of those gives up lines that are surely the user's. */
export function chooseDoubtful(review: ReviewState, choice: Choice): void {
  const conflicts = new Set(choice === writingChoice(review) ? conflictRows(review) : [])
  const isConflict = inUnitWith(review, ({ diff }) => conflicts.has(diff.path))
  for (const file of review.files) {
    if (!file.doubtful || isConflict(file)) continue
    // All of a unit is doubtful if any is, so this loop reaches each member itself.
    if (file.unit === undefined) choose(review, file, choice)
    else file.choice = choice
  }
}

/** Conflicts, held-back files and doubtful changes must each be decided before the rest is written as a whole. */
export function assertDecided(review: ReviewState): void {
  const undecided = review.files.filter(isUndecided)
  const conflicts = new Set(conflictRows(review))
  const conflict = undecided.find(({ diff }) => conflicts.has(diff.path))
  if (conflict) throw new UserError('undo.unresolved', { path: conflict.diff.path })
  const held = new Set(review.draft?.holds.map(({ path }) => path))
  const hold = undecided.find(({ diff }) => held.has(diff.path) || held.has(diff.movedFrom ?? ''))
  if (hold) throw new UserError('draft.undecided', { path: hold.diff.path })
  const doubtful = undecided.find((file) => file.doubtful)
  if (doubtful) throw new UserError('doubt.undecided', { path: doubtful.diff.path })
}

/** As `outcomeOf`, but it settles blocked units first and leaves out folder changes that were not chosen. */
export async function chosenOutcome(context: ReviewContext, rest: Choice): Promise<ReviewOutcome> {
  const { review } = context
  // Whether a unit is blocked is settled here once. Asking again for each member would be quadratic.
  const isBlocked = inUnitWith(review, ({ blocked }) => blocked === true)
  const files = review.files.map((file) => ({ ...file, unit: undefined, blocked: isBlocked(file) }))
  const outcome = await outcomeOf({ ...context, review: { ...review, files } }, rest)
  // A folder comes along with what is chosen in it, but a new mode or owner is a choice of its own.
  const leftAlone = new Set(
    files
      .filter(({ diff }) => diff.before.kind === 'folder' && diff.after.kind === 'folder' && !diff.movedFrom)
      .filter(({ choice = rest }) => choice !== writingChoice(review))
      .flatMap(({ paths }) => paths),
  )
  return { ...outcome, changes: outcome.changes.filter(({ path }) => !leftAlone.has(path)) }
}

/** The outcome that writes nothing, whatever was chosen. Comments and the note still reach the model. */
export function declinedOutcome(context: ReviewContext): Promise<ReviewOutcome> {
  const { review } = context
  const files = review.files.map((file) => ({
    ...file,
    choice: undefined,
    hunks: file.hunks?.length ? null : file.hunks,
  }))
  return outcomeOf({ ...context, review: { ...review, files } }, review.kind === 'proposed' ? 'rejected' : 'accepted')
}
