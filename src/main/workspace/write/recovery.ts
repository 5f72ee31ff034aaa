import { phrase, type Phrase } from '@shared/i18n'
import { isAlive } from '../../base/process-identity'
import type { Storage } from '../storage'
import { withAccess, type Access } from './access'
import type { Blobs } from './blobs'
import { dropCommit, finishCommit, openCommits, type OpenCommit, type Step } from './journal'
import { LockTimeout, withLocks } from './locks'
import { holds, isOpaque } from './opaque'
import { withOwner } from './owners'
import { rollBack } from './roll-back'
import { captureThrough, sameContent, sameState } from './state'

export const abandonedCommits = ({ db }: Storage): OpenCommit[] =>
  openCommits(db).filter(({ owner }) => !isAlive(owner))

export const pathsOf = ({ steps }: OpenCommit): string[] => steps.map(({ path }) => path)

async function hasStepLanded(access: Access, blobs: Blobs, step: Step): Promise<boolean> {
  const { path, before, after } = step
  if (isOpaque(step)) return holds(access.lstat(path), after)
  const current = await captureThrough(access, blobs, path)
  if (sameContent(before, after)) return sameState(current, after)
  // Folders get their modes last of all. A new one may have had to do without its owner.
  return after.kind === 'folder' ? sameState(current, withOwner(after, undefined)) : sameContent(current, after)
}

const hasLanded = ({ blobs }: Storage, { steps }: OpenCommit): Promise<boolean> =>
  withAccess(async (access) => {
    for (const step of steps) if (!(await hasStepLanded(access, blobs, step))) return false
    return true
  }).catch(() => false)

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
