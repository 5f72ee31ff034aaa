import type { Review } from '@shared/review'
import type { FileDiff } from '@shared/views'

/** Folders count only in a change of nothing else. */
export const countFiles = (files: FileDiff[]): number =>
  files.filter(({ before, after }) => before.kind !== 'folder' && after.kind !== 'folder').length || files.length

/** New folders come before the files in them, and have nothing to show. */
export const pickFile = <File extends FileDiff>(files: File[], path?: string): File | undefined =>
  files.find((file) => file.path === path) ??
  files.find(({ before, after }) => before.kind === 'file' || after.kind === 'file') ??
  files[0]

export function kindOf({ movedFrom, before, after }: FileDiff) {
  if (movedFrom) return 'moved'
  if (before.kind === 'absent') return 'created'
  return after.kind === 'absent' ? 'removed' : 'changed'
}

export const isUntouched = ({ note, files }: Review): boolean =>
  !note && files.every(({ choice, comments, version }) => !choice && comments.length === 0 && version === 0)
