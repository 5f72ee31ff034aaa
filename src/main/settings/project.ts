// What a project brings of its own, and the digest that trust is given to.
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, readlinkSync, lstatSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Value } from './layers'

/** Code that the project could have Outrigger run. */
export const CODE_PLACES = ['.outrigger/extensions', '.mcp.json']
const MAX_HASHED_BYTES = 10 * 1024 * 1024

export const projectSettingsFile = (root: string): string => join(root, '.outrigger', 'settings.json')

/** A link to a folder is named, and not entered. */
function filesAt(root: string, name: string): string[] {
  try {
    const stats = lstatSync(join(root, name), { throwIfNoEntry: false })
    if (!stats?.isDirectory()) return stats ? [name] : []
    return readdirSync(join(root, name))
      .sort()
      .flatMap((inner) => filesAt(root, `${name}/${inner}`))
  } catch {
    // What cannot be reached cannot be loaded.
    return []
  }
}

export const codeFilesOf = (root: string): string[] => CODE_PLACES.flatMap((name) => filesAt(root, name))

export function contentOf(path: string): Buffer | string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats) return ''
    if (stats.isDirectory()) return readlinkSync(path)
    return stats.isFile() && stats.size <= MAX_HASHED_BYTES ? readFileSync(path) : `${stats.size} ${stats.ctimeMs}`
  } catch {
    return ''
  }
}

/** Of the values and not the file's text, so that a comment or a new line end does not ask again. */
export function digestOf(root: string, values: Value[], files: string[]): string {
  const sha256 = (content: Buffer | string): string => createHash('sha256').update(content).digest('hex')
  const settings = values.map(({ path, value }) => JSON.stringify([path, value])).sort()
  return sha256(JSON.stringify([settings, files.map((name) => [name, sha256(contentOf(join(root, name)))])]))
}
