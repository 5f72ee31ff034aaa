import type { Hold } from '@shared/drafts'
import { t } from '@shared/i18n'
import type { Review, ReviewFile, ReviewHunk } from '@shared/review'
import type { Direction } from '@shared/undo'
import type { FileDiff, PathState } from '@shared/views'

/** What a review is about, which decides its words. */
export type Wording = Review['kind'] | Direction

export const wordingOf = ({ kind, undo }: Review): Wording => undo?.direction ?? kind

export const isUndo = (wording: Wording): wording is Direction => wording === 'undo' || wording === 'redo'

/** A row of a list of changes, which has the fields of a review only in one. */
export type ListedFile = FileDiff & Partial<ReviewFile>

export const isFolder = (state: PathState): boolean =>
  state.kind === 'folder' || (state.kind === 'opaque' && state.isFolder)

const hasContent = ({ kind }: PathState): boolean => kind === 'file' || kind === 'link' || kind === 'opaque'

/** A git folder or an opaque one counts as one file, and other folders only in a change of nothing else. */
export const countFiles = (files: ListedFile[]): number =>
  files.filter(({ before, after, gitData }) => gitData !== undefined || hasContent(before) || hasContent(after))
    .length || files.length

export function kindOf({ movedFrom, before, after }: FileDiff) {
  if (movedFrom) return 'moved'
  if (before.kind === 'absent') return 'created'
  return after.kind === 'absent' ? 'removed' : 'changed'
}

export const hasSameBytes = ({ before, after }: FileDiff): boolean =>
  before.kind === 'file' && after.kind === 'file' && before.hash === after.hash

const modeOf = (state: PathState): string | undefined =>
  'mode' in state && state.mode !== undefined ? (state.mode & 0o7777).toString(8).padStart(3, '0') : undefined

const ownerOf = (state: PathState): string | undefined =>
  'owner' in state && state.owner ? `${state.owner.uid}:${state.owner.gid}` : undefined

function changeOf({ before, after }: FileDiff, valueOf: (state: PathState) => string | undefined) {
  const from = valueOf(before)
  const to = valueOf(after)
  return before.kind === after.kind && from && to && from !== to ? { from, to } : undefined
}

export const modeChangeOf = (file: FileDiff) => changeOf(file, modeOf)
export const ownerChangeOf = (file: FileDiff) => changeOf(file, ownerOf)

function formOf(state: PathState) {
  if (state.kind !== 'opaque') return state.kind
  return state.isFolder ? 'folder' : 'file'
}

/** What no line of a diff shows: that a path becomes another kind of thing, or gets another mode or owner. */
export function describeForm(file: FileDiff): string | undefined {
  const before = formOf(file.before)
  const after = formOf(file.after)
  if (before === 'absent' || after === 'absent') return undefined
  if (before !== after) return t(`review.becomes.${after}`)
  const modes = modeChangeOf(file)
  const owners = ownerChangeOf(file)
  const parts = [modes && t('review.modeChange', modes), owners && t('review.ownerChange', owners)]
  return parts.filter(Boolean).join(' · ') || undefined
}

export const hasRemarks = ({ note, files }: Review): boolean =>
  note.trim() !== '' || files.some(({ comments }) => comments.length > 0)

/** Why a draft's file is written only by a choice of its own. */
export const holdsOn = ({ draft }: Review, { path, movedFrom }: FileDiff): Hold[] =>
  draft?.holds.filter((held) => held.path === path || held.path === movedFrom).map(({ hold }) => hold) ?? []

/** A comment on a hunk stands under its last line. */
export const commentLineOf = ({ modified: [, end] }: ReviewHunk): number => Math.max(end, 1)
