// What applying a draft would write to the folder, and how far the draft's base moves once part of that is written.
import { basename } from 'node:path'
import type { DraftPreview, Hold } from '@shared/drafts'
import { UsageError } from '@shared/errors'
import { phrase } from '@shared/i18n'
import type { PathState } from '@shared/views'
import type { Change, ChangeSet } from '../../api/files'
import { SETTINGS_FOLDER } from '../../policy/sensitive'
import type { DraftPlaces } from '../../workspace/draft-places'
import { followGrants } from '../../workspace/grants'
import { createPathJudge } from '../../workspace/path-permissions'
import { isWithin, showPath, upwards } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { rewrite } from '../../workspace/text/edit'
import type { Blobs } from '../../workspace/write/blobs'
import { mergeAroundConflicts } from '../../workspace/write/merge'
import { storedDocument } from '../../workspace/write/state'
import { isFolderOnly } from '../describe'
import { hunksBetween, moveHunks, withHunks } from '../review/hunks'
import type { NetChange } from './net'
import { carryOver } from './three-way'
import { holdsOnUncommitted } from './uncommitted'
import { MARKERS } from './update'

const LOCKFILE =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|(yarn|uv|poetry|pdm|Pipfile|Gemfile|composer)\.lock|requirements.*\.txt)$/

export interface DraftPlan {
  conversationId: string
  /** The project's folder. */
  root: string
  draft: DraftPreview
  /** From what the folder holds to what it would. */
  changes: ChangeSet
  /** From the base to the draft, for the same paths and for those that the folder has already. */
  draftChanges: ChangeSet
  /** The plan holds only while the base has this version. */
  baseVersion: string
}

/** Both ends of a move are left out together. Throws if the draft has changed nothing at one of `except`. */
function without(changes: ChangeSet, except: string[], root: string): ChangeSet {
  const unknown = except.find((place) => !changes.some(({ path }) => isWithin(place, path)))
  if (unknown !== undefined) throw new UsageError('draft.notChanged', { path: showPath(root, unknown) })
  const named = changes.filter(({ path, movedFrom = '' }) =>
    except.some((place) => isWithin(place, path) || isWithin(place, movedFrom)),
  )
  const left = new Set(named.flatMap(({ path, movedFrom }) => [path, movedFrom]))
  const rest = changes.filter(({ path }) => !left.has(path))
  const needed = new Set(rest.filter(({ after }) => after.kind !== 'folder').flatMap(({ path }) => upwards(path)))
  const above = new Set(named.flatMap(({ path }) => upwards(path)))
  return rest.filter(({ path, after }) => after.kind !== 'folder' || needed.has(path) || !above.has(path))
}

export async function planApply(
  storage: Storage,
  places: DraftPlaces,
  net: NetChange,
  { conversationId, except = [] }: { conversationId: string; except?: string[] },
): Promise<DraftPlan> {
  const { blobs, home } = storage
  const { id, projectRoot: root } = places
  const grants = followGrants(storage, root)()
  const { encoding } = grants.settings
  const chosen = without(net.changes, except, root)
  const { changes, conflicts } = await carryOver(
    storage,
    chosen,
    encoding,
    async ({ change: { before, after }, current }) =>
      (await mergeAroundConflicts(blobs, { before, after: current }, after, encoding)) ?? after,
  )
  const uncommitted = await holdsOnUncommitted(blobs, net, encoding)
  const judge = createPathJudge('', { ...grants, root, home, fullOutputs: new Set() })
  const conflicting = new Set(conflicts)
  const hasMarkers = async (state: PathState): Promise<boolean> =>
    state.kind === 'file' &&
    ((await storedDocument(blobs, state, encoding))?.text.split('\n').includes(MARKERS.start) ?? false)

  async function holdsOn({ path, before, after }: Change): Promise<Hold[]> {
    const access = after.kind !== 'absent' ? 'write' : before.kind === 'folder' ? 'removeDir' : 'removeFile'
    // A link in place of a folder decides what the protected files in that folder are.
    const isLinkOverProtected =
      [before, after].some(({ kind }) => kind === 'link') &&
      (SETTINGS_FOLDER.test(basename(path)) || judge.protectedPlaces().some((place) => isWithin(path, place)))
    const { verdict, personOnly } = judge.file(access, path)
    const holds = [
      conflicting.has(path) && 'conflict',
      (await hasMarkers(after)) && !(await hasMarkers(before)) && 'markers',
      (verdict === 'deny' || personOnly === true || isLinkOverProtected) && 'protected',
      uncommitted.get(path) ?? false,
    ] as const
    return holds.filter((hold) => hold !== false)
  }

  const holds: DraftPreview['holds'] = []
  const parents = new Set(changes.flatMap(({ path }) => upwards(path).slice(1)))
  for (const change of changes) {
    const isImplied = parents.has(change.path) && isFolderOnly(change)
    if (!isImplied) for (const hold of await holdsOn(change)) holds.push({ path: showPath(root, change.path), hold })
  }
  const lockfiles = changes.filter(({ path }) => LOCKFILE.test(basename(path))).map(({ path }) => showPath(root, path))
  const notes = lockfiles.length > 0 ? [phrase('draft.install', { paths: lockfiles.join(', ') })] : []
  const planned = new Set(chosen.map(({ path }) => path))
  const leftOut = new Set(net.changes.filter(({ path }) => !planned.has(path)).flatMap(({ path }) => upwards(path)))
  const draftChanges = chosen.filter(({ path }) => !leftOut.has(path))
  const { baseVersion, staying } = net
  return { conversationId, root, changes, draftChanges, baseVersion, draft: { id, holds, staying, notes } }
}

/** A file of which the user took only some hunks, as the review had it with all of them and with those taken. */
export interface PartlyApplied {
  withAll: string
  withChosen: string
}

/**
 * The base for such a file: the draft's text, with the old base's lines wherever a hunk was left out. Undefined where
 * those hunks cannot be found in the draft. The old base then stays, and a later merge sees what is applied already.
 */
async function baseAfterPart(blobs: Blobs, { before, after }: Change, texts: PartlyApplied, encoding: string) {
  if (before.kind !== 'file' || after.kind !== 'file') return undefined
  const [base, draft] = await Promise.all([before, after].map((state) => storedDocument(blobs, state, encoding)))
  if (!base || !draft) return undefined
  const leftOut = hunksBetween(texts.withAll, texts.withChosen)
  const { moved } = moveHunks(texts.withAll, leftOut, draft.text)
  if (moved.length < leftOut.length) return undefined
  const staying = hunksBetween(draft.text, base.text).filter(({ start, end }) =>
    moved.some((hunk) => hunk.start <= end && start <= hunk.end),
  )
  return { ...before, ...blobs.put(rewrite(draft, withHunks(draft.text, staying)).bytes) }
}

/** The new states of the base, once all of the plan is written but for `leftOut`, whose keys are real paths. */
export async function baseAfter(
  blobs: Blobs,
  draftChanges: ChangeSet,
  leftOut: Map<string, PartlyApplied | undefined>,
  encoding: string,
): Promise<[path: string, state: PathState][]> {
  const unsettled = new Set([...leftOut.keys()].flatMap(upwards))
  const states: [string, PathState][] = []
  for (const change of draftChanges) {
    const texts = leftOut.get(change.path)
    const state = texts
      ? await baseAfterPart(blobs, change, texts, encoding)
      : !unsettled.has(change.path) && change.after
    if (state) states.push([change.path, state])
  }
  return states
}
