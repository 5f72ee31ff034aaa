// What must hold before any tool puts something at a path where nothing is.
import { dirname, join, relative, sep } from 'node:path'
import type { PathInfo } from '../api/files'
import { ToolError } from '../api/tool'
import { showPath } from './paths'
import { absence } from './seen'
import { infoAt, missingFolders, type Stage } from './stage'

/** On Windows a backslash parts folders, so only one before a space is taken for an escape. */
const ESCAPE = sep === '/' ? /\\([ !"#$&'()*,;<=>?@[\]^`{|}~])|`( )/g : /[\\`]( )()/g
const QUOTED_NAMES = /(?<=^|[\\/])(["'])(.+?)\1(?=$|[\\/])/g

/** Such a path would make a second folder or file beside the one that is meant. */
function assertNotForShell(stage: Stage, path: string): void {
  // Names that exist are real, however they look.
  const parent = dirname(missingFolders(stage, path)[0]?.path ?? path)
  const added = relative(parent, path)
  const plain = added.replace(ESCAPE, '$1$2').replace(QUOTED_NAMES, '$2')
  // Other quotes and backslashes can be part of a name, so they count only where the name without them exists.
  const twin = [added.replace(/(["'])(.*?)\1/g, '$2'), added.replaceAll('\\', sep)].find((other) => {
    const [name = ''] = other.split(sep)
    return name !== '' && name !== added.split(sep)[0] && infoAt(stage, join(parent, name)).kind !== 'absent'
  })
  const meant = plain === added ? twin : plain
  if (meant === undefined) return
  const shown = /^[~/]/.test(meant) ? meant : showPath(stage.root, join(parent, meant))
  throw new ToolError(
    `${showPath(stage.root, path)} is escaped or quoted as for a shell, but paths are taken literally`,
    { advice: `Nothing was written. Use ${shown}, or a command if the name really has those characters.` },
  )
}

/** Throws if someone else removed the file at this path. The error records that the model knows, so it comes once. */
export function assertNotRemovedByOthers(stage: Stage, { path, shown }: PathInfo): void {
  if (!stage.known.has(path) || stage.pending.has(path)) return
  throw new ToolError(
    `${shown} has been deleted or moved since you last saw it, probably by the user. Nothing was written. ` +
      'Look for it with find_files, or ask. If it should exist here again, create it in a new call.',
    { seen: [absence(path)] },
  )
}

export function assertMayCreate(stage: Stage, info: PathInfo): void {
  assertNotForShell(stage, info.path)
  assertNotRemovedByOthers(stage, info)
}
