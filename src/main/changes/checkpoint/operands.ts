// From the operands of a command line to the paths that they stand for on the disk now.
import { spawnSync } from 'node:child_process'
import { globSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt } from '@shared/errors'
import type { Listing, Operand, Targets } from '../../policy/shell/targets'
import { listFolder } from '../../base/file-names'
import { gitSync } from '../../workspace/git'
import { lstatIfReachable, realPathIfAny } from '../../workspace/paths'
import { isRegenerable } from './regenerable'

const FIND = { timeout: 5000, maxBuffer: 64_000_000 }

/** Every path is absolute, with no link among its folders. */
export interface TargetPaths {
  removed: string[]
  exposed: string[]
  /** `to` lists each place where the source may end up. The line may make the source first. */
  moves: { from: string; to: string[] }[]
  overwritten: string[]
  /** The very files whose content is lost, where `overwritten` may name a folder above them. */
  truncated: string[]
  replaced: string[]
  copied: string[]
  /** The paths that the command mentions, which need not exist. */
  mentioned: string[]
}

const exists = (path: string): boolean => lstatIfReachable(path) !== undefined
const isFolder = (path: string): boolean => lstatIfReachable(path)?.isDirectory() ?? false

/** A link at the end is followed only where the system would: after a slash, or for a write. */
const placeOf = ({ folder, text }: Operand, follows = text.endsWith('/')): string[] =>
  [realPathIfAny(folder, text.startsWith('~') ? `./${text}` : text, { link: !follows }) ?? []].flat()

/** A listed name that did not decode cannot be found again, so its folder stands for it. */
const decodable = (name: string): string => (name.includes('\ufffd') ? decodable(dirname(name)) : name)

/** Quotes are gone by now, so a text with a wildcard stands both for itself and for what it matches. */
function matchesOf(operand: Operand, follows?: boolean): string[] {
  const { folder, text } = operand
  // A route's folder, such as `[id]`, is no character class.
  const patterns = [...new Set([text, text.replaceAll('[', '[[]')])]
  const matched = /[*?[{]/.test(text) ? (attempt(() => globSync(patterns, { cwd: folder })) ?? []) : []
  return [text, ...matched.map(decodable)].flatMap((name) => placeOf({ folder, text: name }, follows))
}

const existing = (operands: Operand[], follows?: boolean): string[] =>
  [...new Set(operands.flatMap((operand) => matchesOf(operand, follows)))].filter(exists)

function namesListedBy({ program, folder, args }: Listing): string[] | undefined {
  if (args.length === 0) return undefined
  if (program === 'git') {
    const lines = gitSync(folder, ['-c', 'core.quotePath=false', ...args])?.toString()
    const names =
      lines === undefined ? undefined : [...lines.matchAll(/^Would remove (.+)$/gm)].map(([, name = '']) => name)
    return names?.some((name) => name.startsWith('"')) ? undefined : names?.map((name) => name.replace(/\/$/, ''))
  }
  // On Windows, `find` is another program.
  if (process.platform === 'win32') return undefined
  const { status, stdout } = spawnSync('/usr/bin/find', args, { cwd: folder, ...FIND })
  return status === 0 ? stdout.toString().split('\0').filter(Boolean) : undefined
}

function listedBy(listing: Listing): string[] {
  if (!isFolder(listing.folder)) return []
  const names = namesListedBy(listing)
  if (!names) return existing(listing.fallback)
  const realFolders = new Map<string, string | undefined>()
  return names.flatMap((name) => {
    const path = resolve(listing.folder, decodable(name))
    const parent = dirname(path)
    if (!realFolders.has(parent)) realFolders.set(parent, realPathIfAny(parent, parent))
    return join(realFolders.get(parent) ?? parent, basename(path))
  })
}

function movesOf({ sources, destination }: Targets['moves'][number]): TargetPaths['moves'] {
  const places = destination ? matchesOf(destination, isFolder(placeOf(destination, true)[0] ?? '')) : []
  const froms = [...new Set(sources.flatMap((source) => matchesOf(source)))]
  // A destination that is missing now may be a folder by the time of the move.
  const endsOf = (from: string, place: string): string[] => [
    ...(isFolder(place) ? [] : [place]),
    join(place, basename(from)),
  ]
  return froms.map((from) => ({ from, to: places.flatMap((place) => endsOf(from, place)) }))
}

/** What copying `source` onto `place` overwrites. A file of the same size and time is taken for the same, as rsync does. */
function filesUnderCopy(source: string, place: string): string[] {
  const from = lstatIfReachable(source)
  const to = from && lstatIfReachable(place)
  if (!from || !to) return []
  if (!to.isDirectory()) return from.size === to.size && from.mtimeMs === to.mtimeMs ? [] : [place]
  if (!from.isDirectory() || source === place || isRegenerable(place, { isIgnored: false })) return []
  const names = attempt(() => listFolder(source)) ?? []
  return names.flatMap((name) => filesUnderCopy(join(source, name), join(place, name)))
}

export function pathsOf(targets: Targets): TargetPaths {
  const copied = existing(targets.copied, true)
  // `cp a b folder` writes to folder/a and folder/b, and `cp -r a/. folder` to folder/X for each X in a.
  const copiedNames = (): string[] =>
    copied.flatMap((source) => [
      basename(source),
      ...(isFolder(source) ? (attempt(() => listFolder(source)) ?? []) : []),
    ])
  const overwritten = existing(targets.overwritten, true).flatMap((path) =>
    isFolder(path)
      ? copiedNames()
          .map((name) => join(path, name))
          .filter(exists)
      : path,
  )
  const filesAt = (operands: Operand[]): string[] =>
    existing(operands, true).flatMap((path) =>
      isFolder(path)
        ? copied.flatMap((source) => [path, join(path, basename(source))].flatMap((to) => filesUnderCopy(source, to)))
        : path,
    )
  return {
    removed: [
      ...new Set([...targets.removed.flatMap((operand) => matchesOf(operand)), ...targets.listed.flatMap(listedBy)]),
    ],
    exposed: existing(targets.exposed),
    moves: targets.moves.flatMap(movesOf),
    overwritten,
    truncated: filesAt(targets.truncated),
    replaced: filesAt(targets.replaced),
    copied,
    mentioned: [...new Set(targets.mentioned.map(({ folder, text }) => resolve(folder, text)))],
  }
}
