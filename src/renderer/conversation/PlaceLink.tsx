import { memo, type MouseEvent, type ReactNode } from 'react'
import { t } from '@shared/i18n'
import { act, useApp } from '../state/app'

// Finds `path:line` in text. Nothing is checked against the disk until someone follows a link.
interface Place {
  path: string
  line?: number
}

// A match starts only where a word does, which keeps the search linear.
const mention =
  /(?<![\p{L}\p{N}_@.~+%/\\-])(file:\/\/)?((?:[A-Za-z]:(?=[\\/]))?[\p{L}\p{N}_@.~+%/\\-](?:[\p{L}\p{N}_@.~+%/\\[\]-]|(?<=\/)\([\w-]+\)){0,400}):([1-9]\d{0,8})(?:[-–:]\d+)?(?!\w)/gu
const fileName = /\.[a-z]\w*$|[\\/][a-z][\w-]*$|^[A-Z][a-z]+file$/i
const host = /^\/\/|^[^\\/]+\.(com|org|net|io|dev|local|internal)$/i

function decode(address: string): string {
  try {
    return decodeURIComponent(address)
  } catch {
    return address
  }
}

/** The text in pieces, of which those that name a place carry it. */
export function splitPlaces(text: string): { text: string; place?: Place }[] {
  const pieces = []
  let from = 0
  for (const { 0: whole, 1: scheme, 2: path = '', 3: line, index } of text.matchAll(mention)) {
    if (!fileName.test(path) || host.test(path) || text.endsWith('node:', index)) continue
    const place = { path: scheme ? decode(path) : path, line: Number(line) }
    pieces.push({ text: text.slice(from, index) }, { text: whole, place })
    from = index + whole.length
  }
  return [...pieces, { text: text.slice(from) }]
}

/** Where a relative link leads: `a.ts`, `a.ts:3`, `a.ts:3-9` or `a.ts#L3`. */
export function placeOfLink(href: string): Place | undefined {
  const [, path, line] = /^([^:#?]+)(?:(?::|#L)([1-9]\d{0,8})(?:[-:]L?\d+)?|#.*)?$/.exec(decode(href)) ?? []
  if (!path || /^[\\/]{2}/.test(path) || !fileName.test(path)) return undefined
  return { path, line: line ? Number(line) : undefined }
}

export function openPlace(place: Place): void {
  const conversationId = useApp.getState().transcript?.conversationId
  act('editor.open', { conversationId, ...place })
}

/** A link that opens a file in the editor. Without children, it reads `path:line`. */
export function PlaceLink({ place, children }: { place: Place; children?: ReactNode }) {
  function open(event: MouseEvent) {
    event.preventDefault()
    openPlace(place)
  }
  const name = place.line ? `${place.path}:${place.line}` : place.path
  return (
    <a
      href="#"
      className="place"
      title={t('conversation.openInEditor', { place: name })}
      draggable={false}
      onClick={open}
    >
      {children ?? name}
    </a>
  )
}

/** Plain text in which every `path:line` opens in the editor. */
export const LinkedText = memo(function LinkedText({ text }: { text: string }) {
  return splitPlaces(text).map(({ text, place }, index) =>
    place ? (
      <PlaceLink key={index} place={place}>
        {text}
      </PlaceLink>
    ) : (
      text
    ),
  )
})
