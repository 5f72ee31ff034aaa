// Finds a project's files and folders from a few letters, for mentions.
import { sep } from 'node:path'
import fuzzysort, { type Snapshot } from 'fuzzysort'
import type { PathMatch } from '@shared/channels/composer'
import { ripgrep } from './ripgrep'
import { ignoreArgs } from './scope'

const SHOWN = 8
/** A home folder opened as a project must not fill the memory. */
const MAX_PATHS = 100_000
const MIN_LIFE_MS = 2000

interface Listing {
  top: string[]
  all: Snapshot
}

let cache: { root: string; expires: number; listing: Promise<Listing> } | undefined

async function list(root: string): Promise<Listing> {
  const args = ['--files', '--null', '--hidden', '--glob=!.git', ...ignoreArgs(root, root), '--', '.']
  const paths = new Set<string>()
  for await (const batch of ripgrep({ cwd: root, args, signal: new AbortController().signal, problems: [] }, '\0')) {
    for (const printed of batch) {
      const path = printed.slice('./'.length).replaceAll(sep, '/')
      for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) paths.add(path.slice(0, end + 1))
      paths.add(path)
    }
    if (paths.size >= MAX_PATHS) break
  }
  const all = [...paths]
  const top = all.filter((path) => /^[^./][^/]*\/?$/.test(path))
  top.sort((a, b) => Number(b.endsWith('/')) - Number(a.endsWith('/')) || a.localeCompare(b))
  return { top, all: fuzzysort.snapshot(all) }
}

/** The longer a listing took, the longer it is kept. */
function listingOf(root: string): Promise<Listing> {
  if (cache?.root === root && Date.now() < cache.expires) return cache.listing
  const started = Date.now()
  const entry = (cache = { root, expires: Infinity, listing: list(root) })
  entry.listing.then(
    () => (entry.expires = Date.now() + Math.max(MIN_LIFE_MS, 30 * (Date.now() - started))),
    () => (entry.expires = 0),
  )
  return entry.listing
}

export async function matchPaths(root: string, query: string): Promise<PathMatch[]> {
  const { top, all } = await listingOf(root)
  if (query === '') return top.slice(0, SHOWN).map((path) => ({ path, indexes: [] }))
  return fuzzysort
    .go(query.replaceAll('\\', '/').replace(/^\.\//, ''), all, { limit: SHOWN, threshold: 0.15 })
    .map(({ target, indexes }) => ({ path: target, indexes: [...indexes] }))
}
