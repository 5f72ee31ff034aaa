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
  const isFolder = [before, after].some(
    (state) => state.kind === 'folder' || (state.kind === 'opaque' && state.isFolder),
  )
  const heading = t(`cli.file.${kind}`, { path: isFolder ? `${path}/` : path, from: movedFrom ?? '' })
  async function textOf(state: PathState): Promise<string | undefined> {
    if (state.kind === 'file') return core.storedText(state)
    if (state.kind === 'opaque') return undefined
    return state.kind === 'link' ? `→ ${state.target}\n` : ''
  }
  const [oldText, newText] = await Promise.all([textOf(before), textOf(after)])
  return { kind, heading, oldText, newText }
}
