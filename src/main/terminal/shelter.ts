// For a program that is no command, such as a language server: the user's environment, and an owner that ends it.
import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join, resolve } from 'node:path'
import type { Variables } from './environment'
import { endTree } from './tree'

export interface Shelter {
  /** What a command would get. It carries a mark, by which the process is ended at exit or after a crash. */
  env: Variables
  /** Where a program is: on the user's path, or, for a name with a slash, from `folder`. */
  find(program: string, folder: string): string | undefined
  /** Ends every process that was started with `env`, and those under `pid`. */
  end(pid?: number): Promise<void>
}

const ENDINGS = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : ['']

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

export function findProgram(program: string, folder: string, path = ''): string | undefined {
  // A relative entry of PATH would let a project supply the program.
  const folders = path.split(delimiter).filter((entry) => isAbsolute(entry))
  const places = /[\\/]/.test(program) ? [resolve(folder, program)] : folders.map((entry) => join(entry, program))
  return places.flatMap((place) => ENDINGS.map((ending) => place + ending)).find(isProgram)
}

export function createShelter(env: Variables, mark: string): Shelter {
  const from = Date.now()
  return {
    env,
    find: (program, folder) => findProgram(program, folder, env.PATH),
    end: (pid) => endTree({ mark, leaders: pid === undefined ? [] : [{ pid, from, until: Date.now() }] }),
  }
}
