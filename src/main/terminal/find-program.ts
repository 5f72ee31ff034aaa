import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join, resolve } from 'node:path'

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : ['']

export function isProgram(path: string): boolean {
  try {
    // Most entries of PATH lack the program, and an exception for each would slow every command.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}

/** On `path`, or from `folder` for a name with a slash. */
export function findProgram(program: string, folder: string, path = ''): string | undefined {
  // A relative entry of PATH would let a project supply the program.
  const folders = path.split(delimiter).filter((entry) => isAbsolute(entry))
  const places = /[\\/]/.test(program) ? [resolve(folder, program)] : folders.map((entry) => join(entry, program))
  return places.flatMap((place) => ENDINGS.map((ending) => place + ending)).find(isProgram)
}
