// Finds the files of a review that are decided together, because taking only some of them would lose something.
import type { ChangeSet } from '../../api/files'
import { upwards } from '../../workspace/paths'
import { tellingHash } from '../undo/renames'
import type { DraftFile } from './state'

/** A move, or a swap, hands the content of one path to another. */
function passingContent(files: DraftFile[], changes: ChangeSet): DraftFile[][] {
  const byPath = new Map(files.flatMap((file) => file.paths.map((path) => [path, file])))
  const unmoved = files.filter(({ diff }) => !diff.movedFrom)
  const byOldContent = new Map(unmoved.map((file) => [tellingHash(file.diff.before), file]))
  const pairs = [
    ...files.flatMap((file) => file.paths.map((path) => [file, byPath.get(path)])),
    ...changes.map(({ path, movedFrom = '' }) => [byPath.get(path), byPath.get(movedFrom)]),
    ...unmoved.map((file) => [
      file,
      tellingHash(file.diff.after) ? byOldContent.get(tellingHash(file.diff.after)) : undefined,
    ]),
  ]
  return pairs.flatMap(([one, other]) => (one && other && one !== other ? [[one, other]] : []))
}

function filesOfUnits(files: DraftFile[], units: string[][]): DraftFile[][] {
  if (units.length === 0) return []
  const byEntry = new Map(units.flat().map((path) => [path, new Set<DraftFile>()]))
  for (const file of files) for (const path of file.paths.flatMap(upwards)) byEntry.get(path)?.add(file)
  return units.map((unit) => unit.flatMap((path) => [...(byEntry.get(path) ?? [])]))
}

/** Gives those files a unit and takes their hunks away. `units` hold real paths; a folder stands for all in it. */
export function joinUnits(files: DraftFile[], changes: ChangeSet, units: string[][]): void {
  const groupsOf = new Map<DraftFile, DraftFile[][]>()
  const unvisited = new Set([...passingContent(files, changes), ...filesOfUnits(files, units)])
  for (const group of unvisited) {
    for (const file of group) {
      const groups = groupsOf.get(file) ?? []
      groups.push(group)
      groupsOf.set(file, groups)
    }
  }
  files.forEach((first, unit) => {
    if (first.unit !== undefined || !groupsOf.has(first)) return
    // A set's iterator also visits what is added on the way, so this reaches every group that overlaps.
    const members = new Set([first])
    for (const file of members) {
      file.unit = unit
      file.hunks = null
      for (const group of groupsOf.get(file) ?? [])
        if (unvisited.delete(group)) for (const other of group) members.add(other)
    }
  })
}
