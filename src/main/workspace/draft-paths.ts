// To the tools of a conversation in a draft, the draft stands in the project's place.
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { attempt } from '@shared/errors'
import { ToolError } from '../api/tool'
import { escapeRegex } from '../base/escape-regex'
import { listFolder } from '../base/file-names'
import { fromMsys, reservedNameIn } from '../base/windows-paths'
import { homeOf, intoDraft, type DraftPlaces } from './draft-places'
import { expandHome, isWithin, realPath } from './paths'

/** A folder that tools work in. */
export interface WorkFolder {
  root: string
  draft?: DraftPlaces
}

/** A home that lies in the project is not copied, so its paths stay as they are. */
export function counterpartOf(draft: DraftPlaces, path: string): string {
  const home = homeOf(draft)
  const isInHome = home !== draft.projectTop && isWithin(draft.projectTop, home) && isWithin(home, path)
  return isInHome ? path : intoDraft(draft, path)
}

/** A model repeats the paths that Git's bash prints. A stray `nul` that bash has made can still be read and removed. */
function forWindows(root: string, given: string): string {
  const path = fromMsys(given, tmpdir())
  const name = reservedNameIn(path)
  if (name === undefined) return path
  const folder = resolve(root, expandHome(path.slice(0, path.lastIndexOf(name))))
  if (attempt(() => listFolder(folder).includes(name))) return path
  throw new ToolError(`Windows reserves the name "${name}"`, {
    advice: 'Use a name that is no device (such as nul, con or com1), has no colon, and ends in no dot or space.',
  })
}

/** As `realPath` from the folder. A way into the project leads into the draft, and `..` leaves the draft as it would the project. */
export function resolveIn({ root, draft }: WorkFolder, given: string, { link = false } = {}): string {
  const path = process.platform === 'win32' ? forWindows(root, given) : given
  if (!draft) return realPath(root, path, { link })
  const step = (folder: string, name: string): string => {
    if (name === '..' && folder === draft.top) return dirname(draft.projectTop)
    const next = join(folder, name)
    // The way to the draft itself may lead through the project.
    return isWithin(next, draft.folder) ? next : counterpartOf(draft, next)
  }
  return counterpartOf(draft, realPath(root, path, { link, step }))
}

/** `before` and `after` are patterns for what may stand around a path. */
function withPathsInDraft(draft: DraftPlaces, text: string, before: string, after: string): string {
  const starts = [homeOf(draft), draft.folder, draft.projectTop].sort((a, b) => b.length - a.length).map(escapeRegex)
  const paths = new RegExp(`(?<=^|${before})(?:${starts.join('|')})(?=$|${after})`, 'g')
  return text.replace(paths, (path) => counterpartOf(draft, path))
}

/** Points the project's paths in a variable, an argument or a glob at the draft. */
export const textInDraft = (draft: DraftPlaces, text: string): string =>
  withPathsInDraft(draft, text, `[\\s:;,="'!]|file://|(?:^|\\s)-[A-Za-z]`, `[\\\\/:;,"']|\\s+[-/]`)

/** The same for a command line, in which a space or an operator ends a path. */
export const commandInDraft = (draft: DraftPlaces, command: string): string =>
  withPathsInDraft(draft, command, `[\\s:;="'<>(]`, `[\\s\\\\/:;"'&|)]`)
