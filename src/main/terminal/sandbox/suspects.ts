// Remembers which of a project's files could be secret or may not be written, so that a command's start judges only those.
// Whether one really is secret depends on git, on links and on `allowSecretFiles`, and is never remembered.
import { existsSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, relative, sep } from 'node:path'
import { setImmediate as yieldTurn } from 'node:timers/promises'
import pLimit from 'p-limit'
import { attempt } from '@shared/errors'
import type { FileRule } from '@shared/settings'
import type { Confinement } from '../../api/commands'
import { anyFileIn, coveredBy } from '../../policy/file-rules'
import { secrecyOf, type SecretSources } from '../../policy/secret-files'
import { liesIn, plain } from '../../policy/sensitive'
import { followFolder } from '../../workspace/follow'
import { startOf } from '../../workspace/path-permissions'
import { isWithin } from '../../workspace/paths'

const FILES_AT_A_TIME = 200
/** Conversations in one folder can differ in their settings. */
const KEPT_LISTINGS = 8
/** Each takes a mount, and bubblewrap takes a few thousand arguments at most. */
const MAX_DENIED_PATHS = 500

interface Options {
  guardedNames: string[]
  skippedNames: string[]
  watchFrom?: number
}

interface Found {
  /** Every link, and every file that is secret unless something excuses it. */
  files: string[]
  /** The protected names, and what `deniedWrites` covers. */
  guarded: string[]
}

export interface Suspects {
  /** `standsFor` is the path by which the folder's files are judged, if that is not the usual one. */
  in(folder: string, confinement: Confinement, signal: AbortSignal, standsFor?: string): Promise<Found>
  close(): Promise<void>
}

/** The settings and places that make a file secret by its path alone. */
type Listing = Pick<SecretSources, 'root' | 'globs' | 'ownPlaces'>

/** The files that one test picks out, and those that it has yet to see. */
interface Selection {
  picked: Set<string>
  pending: Set<string>
}

const withNoExcuses = (sources: Listing & Pick<SecretSources, 'startOf'>) =>
  secrecyOf({
    ...sources,
    userHome: homedir(),
    credentialPlaces: [],
    allowedGlobs: [],
    allowedPlaces: [],
    isFolder: () => false,
    isTracked: () => false,
  })

/** A file that cannot be read now stays suspect, since no change need come before it can be. */
function contentTest(root: string): ReturnType<typeof secrecyOf> {
  let text: string | undefined
  const isSecret = withNoExcuses({
    root,
    globs: [],
    ownPlaces: [],
    startOf: (path, bytes) => (text = startOf(path, bytes)),
  })
  return (path, standsFor) => isSecret(path, standsFor) || (text === '' && attempt(() => statSync(path).size) !== 0)
}

/** Names a folder for its files where all of it is denied, and where there are too many of them for a mount each. */
function fewestMounts(files: Iterable<string>, top: string, isDenied: (path: string) => boolean): string[] {
  function widest(path: string): string {
    return path !== top && isDenied(anyFileIn(dirname(path))) ? widest(dirname(path)) : path
  }
  const paths = new Set([...files].map(widest))
  while (paths.size > MAX_DENIED_PATHS) {
    const longest = [...paths].reduce((most, path) => Math.max(most, path.split(sep).length), 0)
    for (const path of [...paths].filter((it) => it.split(sep).length === longest)) {
      paths.delete(path)
      paths.add(dirname(path))
    }
  }
  return [...paths]
}

function followSuspects(folder: string, standsFor: string, skippedPaths: string[], options: Options) {
  const guarded = new Set<string>()
  const links = new Set<string>()
  const byContent: Selection = { picked: new Set(), pending: new Set() }
  const byListing = new Map<string, Selection>()
  const queue = pLimit(1)
  const follower = followFolder(folder, {
    ...options,
    skippedPaths,
    onChange(path, kind) {
      const keep = (set: Set<string>, isKept: boolean) => (isKept ? set.add(path) : set.delete(path))
      keep(guarded, kind !== undefined && options.guardedNames.includes(basename(path).toLowerCase()))
      keep(links, kind === 'other')
      for (const { picked, pending } of [byContent, ...byListing.values()]) {
        picked.delete(path)
        keep(pending, kind === 'file')
      }
    },
  })

  const judgedAs = (path: string): string => (standsFor === folder ? path : standsFor + path.slice(folder.length))

  async function select({ picked, pending }: Selection, test: ReturnType<typeof secrecyOf>, signal: AbortSignal) {
    let count = 0
    for (const path of pending) {
      if (test(path, judgedAs(path))) picked.add(path)
      pending.delete(path)
      if (++count % FILES_AT_A_TIME === 0) await yieldTurn(undefined, { signal })
    }
    return picked
  }

  function selectionFor(listing: Listing | FileRule[]): Selection {
    const key = JSON.stringify(listing)
    const files = follower.entries.keys().filter((path) => follower.entries.get(path) === 'file')
    const selection = byListing.get(key) ?? { picked: new Set<string>(), pending: new Set(files) }
    // The map's order is that of last use.
    byListing.delete(key)
    byListing.set(key, selection)
    for (const old of [...byListing.keys()].slice(0, -KEPT_LISTINGS)) byListing.delete(old)
    return selection
  }

  async function find(listing: Listing, deniedWrites: FileRule[], signal: AbortSignal): Promise<Found> {
    signal.throwIfAborted()
    await follower.update()
    const own = await select(byContent, contentTest(folder), signal)
    const listed =
      listing.globs.length + listing.ownPlaces.length > 0
        ? await select(selectionFor(listing), withNoExcuses({ ...listing, startOf: () => '' }), signal)
        : []
    const isCovered = coveredBy(deniedWrites)
    const isDenied = (path: string): boolean => isCovered(judgedAs(path))
    const denied = deniedWrites.length > 0 ? await select(selectionFor(deniedWrites), isDenied, signal) : []
    return {
      files: [...new Set([...links, ...own, ...listed])],
      guarded: [...guarded, ...fewestMounts(denied, folder, isDenied)],
    }
  }

  return {
    folder,
    find: (...args: Parameters<typeof find>) => queue(find, ...args),
    // Releasing forgets every file, so it must not come between an update and its answer.
    close: () => queue(() => follower.release()),
  }
}

export function createSuspects(options: Options): Suspects {
  const followed = new Map<string, ReturnType<typeof followSuspects>>()

  async function closeAll(isDone: (folder: string) => boolean): Promise<void> {
    const done = [...followed].filter(([, { folder }]) => isDone(folder))
    for (const [key] of done) followed.delete(key)
    await Promise.all(done.map(([, one]) => one.close()))
  }

  return {
    async in(
      folder,
      { project, draft, secretPlaces, credentialPlaces, secretGlobs, deniedWrites = [] },
      signal,
      given,
    ) {
      // A draft's folder goes when the draft does.
      await closeAll((other) => other !== folder && !existsSync(other))
      const isCopy = draft && isWithin(draft.top, folder)
      const standsFor = given ?? (isCopy ? join(draft.projectTop, relative(draft.top, folder)) : folder)
      // These are hidden as a whole.
      const skippedPaths = secretPlaces.filter((place) => isWithin(folder, place))
      const key = JSON.stringify([folder, standsFor, skippedPaths])
      const one = followed.get(key) ?? followSuspects(folder, standsFor, skippedPaths, options)
      followed.set(key, one)
      const ownPlaces = [...secretPlaces, ...credentialPlaces].filter(
        (place) => liesIn(standsFor, plain(place)) || liesIn(place, plain(standsFor)),
      )
      return one.find(
        { root: draft?.projectRoot ?? project[0] ?? folder, globs: secretGlobs, ownPlaces },
        deniedWrites,
        signal,
      )
    },
    close: () => closeAll(() => true),
  }
}
