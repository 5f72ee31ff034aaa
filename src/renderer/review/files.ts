import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import type { Direction } from '@shared/undo'
import type { FileDiff, PathState } from '@shared/views'

/** What a review is about, which decides its words. */
export type Wording = Review['kind'] | Direction

export const wordingOf = ({ kind, undo }: Review): Wording => undo?.direction ?? kind

export const isUndo = (wording: Wording): wording is Direction => wording === 'undo' || wording === 'redo'

const hasContent = ({ kind }: PathState): boolean => kind === 'file' || kind === 'link'

/** Folders count only in a change of nothing else. */
export const countFiles = (files: FileDiff[]): number =>
  files.filter(({ before, after }) => hasContent(before) || hasContent(after)).length || files.length

export function kindOf({ movedFrom, before, after }: FileDiff) {
  if (movedFrom) return 'moved'
  if (before.kind === 'absent') return 'created'
  return after.kind === 'absent' ? 'removed' : 'changed'
}

export const hasSameBytes = ({ before, after }: FileDiff): boolean =>
  before.kind === 'file' && after.kind === 'file' && before.hash === after.hash

const modeOf = (state: PathState): string | undefined =>
  'mode' in state && state.mode !== undefined ? (state.mode & 0o7777).toString(8).padStart(3, '0') : undefined

export function modeChangeOf({ before, after }: FileDiff): { from: string; to: string } | undefined {
  const [from, to] = [modeOf(before), modeOf(after)]
  return before.kind === after.kind && from && to && from !== to ? { from, to } : undefined
}

/** What no line of a diff shows: that a path becomes another kind of thing, or gets another mode. */
export function describeForm(file: FileDiff): string | undefined {
  const { before, after } = file
  if (before.kind === 'absent' || after.kind === 'absent') return undefined
  if (before.kind !== after.kind) return t(`review.becomes.${after.kind}`)
  const modes = modeChangeOf(file)
  return modes && t('review.modeChange', modes)
}

export const isUntouched = ({ note, files }: Review): boolean =>
  !note && files.every(({ choice, comments, version }) => !choice && comments.length === 0 && version === 0)
