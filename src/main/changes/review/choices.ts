// The choices of a review as a whole: those that it still needs, and what they come to.
import { UserError } from '@shared/errors'
import type { Choice } from '@shared/review'
import { conflictRows, isUndecided, writingChoice, type Draft, type DraftFile } from './state'
import { choose, openFile, type Reviewing } from './file'
import { outcomeOf, type ReviewOutcome } from './outcome'

/** Returns a test of whether a file, or another of its unit, passes `test`. */
function inUnitWith({ files }: Draft, test: (file: DraftFile) => boolean): (file: DraftFile) => boolean {
  const units = new Set(files.filter(test).map(({ unit }) => unit))
  return (file) => (file.unit === undefined ? test(file) : units.has(file.unit))
}

/** Works out the hunks of the files that nobody has looked at, where there may be several, so that all are counted. */
export async function openForTally(reviewing: Reviewing): Promise<void> {
  for (const file of reviewing.draft.files) {
    const { before, after, added, removed } = file.diff
    if (file.hunks === undefined && before.kind === 'file' && after.kind === 'file' && added + removed > 1)
      await openFile(reviewing, file)
  }
}

/** Taking all back passes over conflicts, since each of those gives up lines that are surely the user's. */
export function chooseDoubtful(draft: Draft, choice: Choice): void {
  const conflicts = new Set(choice === writingChoice(draft) ? conflictRows(draft) : [])
  const isConflict = inUnitWith(draft, ({ diff }) => conflicts.has(diff.path))
  for (const file of draft.files) {
    if (!file.doubtful || isConflict(file)) continue
    // All of a unit is doubtful if any is, so this loop reaches each member itself.
    if (file.unit === undefined) choose(draft, file, choice)
    else file.choice = choice
  }
}

/** Conflicts and doubtful changes must each be decided before the rest is written as a whole. */
export function assertDecided(draft: Draft): void {
  const undecided = draft.files.filter(isUndecided)
  const conflicts = new Set(conflictRows(draft))
  const conflict = undecided.find(({ diff }) => conflicts.has(diff.path))
  if (conflict) throw new UserError('undo.unresolved', { path: conflict.diff.path })
  const doubtful = undecided.find((file) => file.doubtful)
  if (doubtful) throw new UserError('doubt.undecided', { path: doubtful.diff.path })
}

/** What the user's choices come to, with `rest` for what is undecided. */
export async function chosenOutcome(reviewing: Reviewing, rest: Choice): Promise<ReviewOutcome> {
  const { draft } = reviewing
  // Whether a unit is blocked is settled here once. Asking again for each member would be quadratic.
  const isBlocked = inUnitWith(draft, ({ blocked }) => blocked === true)
  const files = draft.files.map((file) => ({ ...file, unit: undefined, blocked: isBlocked(file) }))
  const outcome = await outcomeOf({ ...reviewing, draft: { ...draft, files } }, rest)
  // A folder comes along with what is chosen in it, but a new mode or owner is a choice of its own.
  const leftAlone = new Set(
    files
      .filter(({ diff }) => diff.before.kind === 'folder' && diff.after.kind === 'folder' && !diff.movedFrom)
      .filter(({ choice = rest }) => choice !== writingChoice(draft))
      .flatMap(({ paths }) => paths),
  )
  return { ...outcome, changes: outcome.changes.filter(({ path }) => !leftAlone.has(path)) }
}

/** The outcome that writes nothing, whatever was chosen. Comments and the note still reach the model. */
export function declinedOutcome(reviewing: Reviewing): Promise<ReviewOutcome> {
  const { draft } = reviewing
  const files = draft.files.map((file) => ({ ...file, choice: undefined, hunks: null }))
  return outcomeOf({ ...reviewing, draft: { ...draft, files } }, draft.kind === 'proposed' ? 'rejected' : 'accepted')
}
