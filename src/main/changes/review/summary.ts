// A review as the window is sent it.
import type { Review, ReviewFile, Tally } from '@shared/review'
import {
  choicesOf,
  conflictRows,
  conflictsOf,
  isUndecided,
  rowsOf,
  writingChoice,
  type Draft,
  type DraftFile,
} from './state'

function summaryOf(file: DraftFile, unitSize = 1): ReviewFile {
  const { diff, blocked, comments, version, doubtful, gitData } = file
  const choices = [...new Set(choicesOf(file))]
  return {
    ...diff,
    version,
    doubtful,
    gitData,
    conflict: blocked === true || conflictsOf(file).length > 0,
    choice: choices.length > 1 ? 'mixed' : choices[0],
    undecided: isUndecided(file),
    decidedWith: unitSize - 1,
    comments: comments.map(({ line, text }) => ({ line, text })),
  }
}

function tallyOf(draft: Draft): Tally {
  const tally = { total: 0, chosen: 0, refused: 0, undecided: 0 }
  for (const file of draft.files) {
    for (const choice of choicesOf(file)) {
      tally.total++
      if (choice && choice !== writingChoice(draft)) tally.refused++
      else if (!file.blocked) tally[choice ? 'chosen' : 'undecided']++
    }
  }
  return tally
}

export function reviewOf(draft: Draft, waits: boolean): Review {
  const { id, conversationId, kind, offersAuto, reasons, note, files, undo, from, safeguards } = draft
  const units = Map.groupBy(files, ({ unit }) => unit)
  units.delete(undefined)
  return {
    id,
    conversationId,
    kind,
    waits,
    offersAuto,
    reasons,
    note,
    from,
    undo: undo && {
      ...undo,
      conflicts: conflictRows(draft),
      commands: undo.commands.map((command) => ({ ...command, paths: rowsOf(draft, command.paths) })),
    },
    staying: safeguards?.staying ?? [],
    tally: tallyOf(draft),
    files: files.map((file) => summaryOf(file, units.get(file.unit)?.length)),
  }
}
