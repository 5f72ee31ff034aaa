// Change sets that remove or move a path with everything under it.
import { join } from 'node:path'
import type { ChangeSet, Edited, PathInfo } from '../api/files'
import { ToolError } from '../api/tool'
import { assertMayCreate, assertNotRemovedByOthers } from './new-path'
import { isWithin } from './paths'
import { assertFewEnough, infoAt, locate, missing, missingFolders, namesIn, stateAt, type Stage } from './stage'
import { Conflict } from './write/plan'
import { ABSENT } from './write/state'

async function removalOf(stage: Stage, top: PathInfo): Promise<ChangeSet> {
  if (top.kind === 'absent') throw missing(top)
  // Counted before anything is read, so that a huge folder is refused at once.
  const paths = [top.path]
  let files = 0
  for (const path of paths) {
    if (infoAt(stage, path).kind !== 'folder') assertFewEnough(++files)
    else for (const name of namesIn(stage, path)) paths.push(join(path, name))
  }
  const changes: ChangeSet = []
  for (const path of paths) changes.push({ path, before: await stateAt(stage, path), after: ABSENT })
  return changes
}

function locateRemovable(stage: Stage, given: string): PathInfo {
  const info = locate(stage, given, { link: true })
  if (isWithin(info.path, stage.root)) {
    throw new ToolError(`${given} is or holds the project itself, which cannot be removed or moved`, {
      advice: 'Name a path inside it.',
    })
  }
  return info
}

export async function removePath(stage: Stage, given: string): Promise<ChangeSet> {
  const changes = await removalOf(stage, locateRemovable(stage, given))
  for (const { path, before } of changes) {
    const known = stage.known.get(path)
    if (known && before.kind === 'file' && known.hash !== before.hash)
      throw new Conflict(path, 'so removing it could lose new work')
  }
  return changes
}

export async function movePath(stage: Stage, givenFrom: string, givenTo: string): Promise<Omit<Edited, 'merged'>> {
  const from = locateRemovable(stage, givenFrom)
  const to = locate(stage, givenTo, { link: true })
  if (from.kind === 'absent') throw missing(from)
  if (to.path === from.path) {
    throw new ToolError(`Both paths name ${from.shown}`, {
      advice: 'To change only its letter case, move it to a third name first.',
    })
  }
  if (to.kind !== 'absent') {
    throw new ToolError(`${to.shown} exists already, and a move never overwrites`, {
      advice: 'Give the full new path, or remove that first.',
    })
  }
  if (from.kind !== 'folder' && /[\\/]$/.test(givenTo))
    throw new ToolError(`${givenTo} names a folder`, { advice: 'Give the full new path of the file.' })
  if (isWithin(from.path, to.path))
    throw new ToolError(`${from.shown} cannot move into itself`, { advice: 'Choose a path outside it.' })

  assertMayCreate(stage, to)
  const folders = missingFolders(stage, to.path)
  const removals = await removalOf(stage, from)
  const additions = removals.map(({ path, before }) => ({
    path: to.path + path.slice(from.path.length),
    before: ABSENT,
    after: before,
    movedFrom: path,
  }))
  for (const { path, movedFrom } of additions) {
    assertNotRemovedByOthers(stage, infoAt(stage, path))
    const numbered = stage.beforeReply?.get(movedFrom)
    if (numbered) stage.beforeReply?.set(path, numbered)
    else stage.beforeReply?.delete(path)
  }
  // What the model knew of a file, it knows under the new name.
  const seen = additions.flatMap(({ path, movedFrom }) => {
    const version = stage.known.get(movedFrom)
    return version ? { path, hash: version.hash, movedFrom } : []
  })
  return { changes: [...folders, ...additions, ...removals], seen }
}
