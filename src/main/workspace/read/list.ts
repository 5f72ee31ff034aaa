import { readdir } from 'node:fs/promises'
import { statSync, type Dirent } from 'node:fs'
import { join } from 'node:path'
import type { Listing } from '../../api/files'
import { CONTENT_LIMIT } from '../../api/limits'
import { ToolError } from '../../api/tool'
import { isGitFolder } from '../paths'
import { hidesAllOf, isIgnoredFolder, rulesAbove, withRulesOf } from '../search/gitignore'
import { locate, missing, type Stage } from '../stage'

function leadsToFolder(entry: Dirent, path: string): boolean {
  try {
    return entry.isDirectory() || (entry.isSymbolicLink() && statSync(path).isDirectory())
  } catch {
    // A link that dangles or loops.
    return false
  }
}

/** Level by level, so that a listing which runs out of room loses its deepest entries. Links are not followed. */
export async function listFolder(stage: Stage, given: string, depth: number): Promise<Listing> {
  const top = locate(stage, given)
  if (top.kind === 'absent') throw missing(top)
  if (top.kind !== 'folder')
    throw new ToolError(`${top.shown} is not a folder`, { advice: 'Use read_file for a file.' })

  const above = depth > 1 ? rulesAbove(top.path, stage.root) : []
  const queue = [{ path: top.path, prefix: '', level: 1, rules: hidesAllOf(above, top.path) ? [] : above }]
  const listing: Listing = { entries: [], unopened: 0, more: false }
  let room = CONTENT_LIMIT.bytes
  for (const folder of queue) {
    const entries = await readdir(folder.path, { withFileTypes: true }).catch((error: unknown) => {
      if (folder.level === 1) throw error
      listing.unopened++
      return []
    })
    const rules = folder.level < depth && entries.length > 0 ? withRulesOf(folder.path, folder.rules) : []
    for (const entry of entries) {
      const path = join(folder.path, entry.name)
      const shown = folder.prefix + entry.name + (leadsToFolder(entry, path) ? '/' : '')
      room -= Buffer.byteLength(shown) + 1
      listing.more = room < 0 || listing.entries.length >= CONTENT_LIMIT.lines
      if (listing.more) break
      listing.entries.push(shown)
      if (!entry.isDirectory() || folder.level >= depth) continue
      if (isGitFolder(path) || isIgnoredFolder(rules, path)) listing.unopened++
      else queue.push({ path, prefix: shown, level: folder.level + 1, rules })
    }
    if (listing.more) break
  }
  listing.entries.sort()
  return listing
}
