import { phrase, type Phrase } from '@shared/i18n'
import { isAlive } from '../owner'
import type { Storage } from '../storage'
import { dropCommit, finishCommit, openCommits, type OpenCommit } from './journal'
import { LockTimeout, withLocks } from './locks'
import { rollBack } from './roll-back'
import { ABSENT, captureState, liesInFolders, sameContent, sameState } from './state'

export const abandonedCommits = ({ db }: Storage): OpenCommit[] =>
  openCommits(db).filter(({ owner }) => !isAlive(owner))

export const pathsOf = ({ steps }: OpenCommit): string[] => steps.map(({ path }) => path)

async function hasLanded({ blobs }: Storage, { steps }: OpenCommit): Promise<boolean> {
  for (const { path, before, after } of steps) {
    const current = liesInFolders(path) ? await captureState(blobs, path).catch(() => undefined) : ABSENT
    // Folders get their modes last of all.
    const modeCounts = after.kind === 'folder' || sameContent(before, after)
    if (!current || !(modeCounts ? sameState : sameContent)(current, after)) return false
  }
  return true
}

/** Settles a commit whose process died: it stands if all of it landed, and is taken back otherwise. Hold its locks. */
export async function recoverCommit(storage: Storage, commit: OpenCommit): Promise<Phrase[]> {
  const { db, blobs, home } = storage
  // Another process may have got to it first.
  if (!openCommits(db).some(({ id }) => id === commit.id)) return []
  if (await hasLanded(storage, commit)) {
    finishCommit(db, commit.id)
    return []
  }
  const report = await rollBack(blobs, commit.steps, { home })
  dropCommit(db, commit.id)
  const details = (['untouched', 'setAside', 'failures'] as const).filter((kind) => report[kind].length > 0)
  return [
    phrase('recovery.rolledBack', { count: commit.steps.length, path: commit.steps[0]?.path ?? '' }),
    ...details.map((kind) => phrase(`recovery.${kind}`, { paths: report[kind].join(', ') })),
  ]
}

export async function recoverAll(storage: Storage): Promise<Phrase[]> {
  const notes: Phrase[] = []
  for (const commit of abandonedCommits(storage)) {
    try {
      const recover = (): Promise<Phrase[]> => recoverCommit(storage, commit)
      notes.push(...(await withLocks(storage.db, pathsOf(commit), { holder: 'recovery from a crash' }, recover)))
    } catch (error) {
      // Whoever holds these paths recovers them before writing.
      if (!(error instanceof LockTimeout)) throw error
    }
  }
  return notes
}
