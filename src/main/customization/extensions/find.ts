import { statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { attempt } from '@shared/errors'
import { pathsIn } from '../authored'

const SOURCE = /(?<!\.d|\.test)\.m?[jt]s$/

export interface Found {
  name: string
  file: string
  /** Changes when the file does. */
  stamp: string
}

function found(name: string, file: string): Found[] {
  const stats = attempt(() => statSync(file))
  return stats?.isFile() ? [{ name, file, stamp: `${file} ${stats.size} ${stats.ctimeMs}` }] : []
}

/** Each is a file, or a folder with an `index.ts`. */
export const extensionsIn = (folder: string): Found[] =>
  pathsIn(folder).flatMap((path) =>
    SOURCE.test(path) ? found(basename(path).replace(SOURCE, ''), path) : found(basename(path), join(path, 'index.ts')),
  )

export const foldersOf = (home: string, root?: string): { own: string; projects?: string } => ({
  own: join(home, 'extensions'),
  projects: root && join(root, '.outrigger') !== home ? join(root, '.outrigger', 'extensions') : undefined,
})
