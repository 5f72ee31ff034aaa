import { t } from '@shared/i18n'
import type { FileDiff, PathState } from '@shared/views'
import type { Core } from '../app/core'

interface FileChange {
  kind: 'moved' | 'new' | 'removed' | 'changed'
  heading: string
  /** Undefined for a side that is binary or too large to show. */
  oldText?: string
  newText?: string
}

/** One file's change in words, with the texts to compare. */
export async function changeOf(core: Core, { path, movedFrom, before, after }: FileDiff): Promise<FileChange> {
  const kind = movedFrom ? 'moved' : before.kind === 'absent' ? 'new' : after.kind === 'absent' ? 'removed' : 'changed'
  const isFolder = before.kind === 'folder' || after.kind === 'folder'
  const heading = t(`cli.file.${kind}`, { path: isFolder ? `${path}/` : path, from: movedFrom ?? '' })
  const textOf = async (state: PathState): Promise<string | undefined> =>
    state.kind === 'file' ? core.storedText(state) : state.kind === 'link' ? `→ ${state.target}\n` : ''
  const [oldText, newText] = await Promise.all([textOf(before), textOf(after)])
  return { kind, heading, oldText, newText }
}
