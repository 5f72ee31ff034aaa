// Where each hunk of a patch goes: to the place that its `@@` line names, or nowhere.
import type { PatchHunk } from '../../api/text'
import { ToolError } from '../../api/tool'
import { scopesOf, type Scope } from './anchors'
import { fold } from './loose'
import { nameLines } from './match'
import { quoteNearest } from './near-miss'

interface Placing {
  lines: string[]
  hunk: PatchHunk
  /** The lines that the hunk expects to find. */
  old: string[]
  name: string
  /** The places that its line number may mean. */
  hints: number[]
  /** Where the hunk before it ends, if hunks come in order. */
  cursor: number
  /** Where it matches: exactly, but for trailing space, and also but for indentation and punctuation. */
  exact: number[]
  trimmed: number[]
  loose: number[]
}

function placesOf(lines: string[], wanted: string[]): number[] {
  if (wanted.length === 0) return Array.from({ length: lines.length + 1 }, (_, at) => at)
  return lines.flatMap((_, at) => (wanted.every((line, index) => lines[at + index] === line) ? at : []))
}

function onlyPlace({ lines, old, name }: Placing, places: number[]): number {
  const [place, ...others] = new Set(places)
  if (place === undefined)
    throw new ToolError(`${name} does not match`, { advice: quoteNearest(lines.join('\n'), old.join('\n')) })
  if (others.length === 0) return place
  throw new ToolError(`${name} matches at ${nameLines([place, ...others].map((at) => at + 1))}`, {
    advice: 'Add more context lines.',
  })
}

function hintedPlace({ hints, exact, trimmed }: Placing, allows = (_: number) => true): number | undefined {
  const among = (places: number[]): number | undefined => hints.find((at) => places.includes(at) && allows(at))
  return among(exact) ?? among(trimmed)
}

function placeByText(placing: Placing, followsAnchor: boolean): number {
  const { lines, hunk, old, name, hints, cursor, exact, trimmed, loose } = placing
  const hinted = hintedPlace(placing)
  if (hinted !== undefined) return hinted
  if (old.length === 0) {
    if (hunk.inOrder || lines.length === 0) return lines.length
    throw new ToolError(`${name} has no context and no valid line number`, { advice: 'Add context lines.' })
  }
  // Below an anchor, the model still means that place, so an exact twin elsewhere is no better than a near one there.
  const later = (followsAnchor ? trimmed : exact).filter((at) => at >= cursor)
  if (hunk.inOrder && later.length > 0) return onlyPlace(placing, later)
  return onlyPlace(placing, exact.length > 0 ? [...hints.filter((at) => loose.includes(at)), ...exact] : loose)
}

/** Context may begin above the anchor, or on the line after its scope. */
function liesIn({ hunk, old }: Placing, { start, end }: Scope, at: number): boolean {
  return (
    at + Math.max(old.length, hunk.hint === undefined ? 0 : 1) > start &&
    (at < end || (at === end && hunk.lines[0]?.sign !== '-'))
  )
}

/** Git names the nearest line above that starts with a letter, whether or not the hunk belongs to it. */
function isGitHeading(lines: string[], { start }: Scope, at: number): boolean {
  return lines.findLastIndex((line, index) => index < at && /^[A-Za-z_$]/.test(line)) === start
}

function placesIn(placing: Placing, scope: Scope): number[] {
  const { hunk, old, cursor } = placing
  if (old.length === 0) return [scope.start + 1]
  const inScope = (places: number[]): number[] => {
    const all = places.filter((at) => liesIn(placing, scope, at))
    // The line after the scope starts the next one, so a match there counts only for want of another.
    const inner = all.some((at) => at < scope.end) ? all.filter((at) => at < scope.end) : all
    return inner.some((at) => at >= cursor) ? inner.filter((at) => at >= cursor) : inner
  }
  const loose = inScope(placing.loose)
  const trimmed = inScope(placing.trimmed).filter((at) => loose.includes(at))
  const mayPassOver = scope.isBlock || trimmed[0] === loose[0]
  if (trimmed.length === 0 || !mayPassOver) return loose
  return hunk.inOrder ? trimmed.slice(0, 1) : trimmed
}

function placeByAnchors(placing: Placing, anchors: string[]): number {
  const { lines, name, cursor, loose } = placing
  const scopes = scopesOf(lines, anchors)
  const named = anchors.map((anchor) => JSON.stringify(anchor)).join(', then ')
  if (scopes.length === 0)
    throw new ToolError(`${name} names ${named}, which the file does not have`, {
      advice: 'Copy the line after "@@" from the file.',
    })

  const hinted = hintedPlace(placing, (at) =>
    scopes.some((scope) => liesIn(placing, scope, at) || isGitHeading(lines, scope, at)),
  )
  if (hinted !== undefined) return hinted
  const places = scopes.flatMap((scope) => placesIn(placing, scope))
  if (places.length === 0 && loose.length > 0) {
    throw new ToolError(
      `${name} does not match under ${named}, only elsewhere (${nameLines(loose.map((at) => at + 1))})`,
      { advice: 'Read that part again, and correct the hunk or its "@@" line.' },
    )
  }
  const later = places.filter((at) => at >= cursor)
  return onlyPlace(placing, later.length > 0 ? later : places)
}

/** Returns a function that takes the hunks in turn, each with its old lines, and gives the index of the first. */
export function createHunkLocator(lines: string[]): (hunk: PatchHunk, old: string[], name: string) => number {
  const trim = (line: string): string => line.trimEnd()
  const trimmedLines = lines.map(trim)
  const foldedLines = lines.map(fold)
  let drift = 0
  let cursor = 0
  let followsAnchor = false
  return (hunk, old, name) => {
    const { hint, anchors = [], endsFile } = hunk
    const placing: Placing = {
      lines,
      hunk,
      old,
      name,
      hints: endsFile ? [lines.length - old.length] : hint === undefined ? [] : [hint + drift, hint],
      cursor,
      exact: placesOf(lines, old),
      trimmed: placesOf(trimmedLines, old.map(trim)),
      loose: placesOf(foldedLines, old.map(fold)),
    }
    const at = anchors.length > 0 ? placeByAnchors(placing, anchors) : placeByText(placing, followsAnchor)
    drift = at - (hint ?? at)
    if (hunk.inOrder) cursor = at + old.length
    followsAnchor ||= anchors.length > 0
    return at
  }
}
