// Names that Windows reserves, and paths as Git's bash (MSYS) spells them.
import { posix, win32 } from 'node:path'
import { escapeRegex } from './escape-regex'

const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)/i

/**
 * Node can make such a file, but to most programs the name means a device, a stream of another file, or the file
 * without the last dot or space.
 */
const isReservedName = (name: string): boolean =>
  DEVICE.test(name) || name.includes(':') || (/[. ]$/.test(name) && name !== '.' && name !== '..')

export const reservedNameIn = (path: string): string | undefined =>
  path.slice(win32.parse(path).root.length).split(/[\\/]/).find(isReservedName)

/** Rewrites `/c/…` and `/tmp/…`, and leaves any other text as it is. `temp` is the user's folder for temporary files. */
export const fromMsys = (path: string, temp: string): string =>
  path.replace(/^\/(?:tmp(?=\/|$)|([a-zA-Z])(?:\/|$))/, (_, drive?: string) =>
    drive ? `${drive.toUpperCase()}:/` : temp,
  )

/** The names under which MSYS knows a path on a drive. */
function msysNamesOf(path: string, temp: string): string[] {
  const fromTemp = win32.relative(temp, path).replaceAll('\\', '/')
  const isInTemp = !/^(\.\.(\/|$)|[a-z]:|\/)/i.test(fromTemp)
  const onDrive = path.replace(/^([a-z]):/i, '/$1').replaceAll('\\', '/')
  return isInTemp ? [onDrive, `/tmp/${fromTemp}`] : [onDrive]
}

const isOnDrive = (path: string): boolean => /^[a-z]:[\\/]/i.test(path)
const isSame = (one: string, other: string): boolean => win32.relative(one, other) === ''

/**
 * Where a word of a line in Git's bash leads from `folder`. Undefined for Git's own folders, such as `/etc`, for another
 * machine, and wherever MSYS's programs and native ones would disagree. Both take `..` before links.
 */
export function resolveInMsys(folder: string, path: string, temp: string): string | undefined {
  const native = fromMsys(path, temp)
  if (reservedNameIn(native) !== undefined) return undefined
  const place = win32.resolve(folder, native)
  if (/^[\\/]{2}/.test(native)) return isSame(win32.parse(place).root, win32.parse(folder).root) ? place : undefined
  if (isOnDrive(path)) return place
  if (!isOnDrive(native) && win32.parse(native).root !== '') return undefined
  if (!isOnDrive(place) || !/(^|[\\/])\.\.([\\/]|$)/.test(path)) return place
  // Above a drive or above `/tmp`, MSYS reaches Git's own folder.
  const ends = msysNamesOf(folder, temp).map((start) =>
    fromMsys(posix.resolve(start, path.replaceAll('\\', '/')), temp),
  )
  return ends.every((end) => isOnDrive(end) && isSame(end, place)) ? place : undefined
}

/** Spells each mention of a folder in a command line as Windows does, whatever its slashes, drive and letter case. */
export function respellFolder(line: string, folder: string, temp: string): string {
  const patterns = [folder, ...msysNamesOf(folder, temp)].map((name) =>
    name
      .split(/[\\/]/)
      .map((part) => escapeRegex(part).replaceAll(' ', '\\\\? '))
      .join('[\\\\/]+'),
  )
  return line.replace(new RegExp(patterns.join('|'), 'gi'), () => folder)
}
