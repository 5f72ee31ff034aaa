// For a program that is no command, such as a language server: the user's environment, and an owner that ends it.
import type { Variables } from './environment'
import { findProgram } from './find-program'
import { endTree } from './tree'

export interface Shelter {
  /** What a command would get. It carries a mark, by which the process is ended at exit or after a crash. */
  env: Variables
  /** Where a program is: on the user's path, or, for a name with a slash, from `folder`. */
  find(program: string, folder: string): string | undefined
  /** Ends every process that was started with `env`, and those under `pid`. */
  end(pid?: number): Promise<void>
}

export function createShelter(env: Variables, mark: string): Shelter {
  const from = Date.now()
  return {
    env,
    find: (program, folder) => findProgram(program, folder, env.PATH),
    end: (pid) => endTree({ mark, leaders: pid === undefined ? [] : [{ pid, from, until: Date.now() }] }),
  }
}
