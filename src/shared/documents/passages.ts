// Updates a document that people edit too. A comment at its end lists a short hash of each passage that Outrigger
// wrote, so any other passage is the user's, in any clone and after any undo.
import { LIST_MARK, nameOf, passagesOf, sectionsOf } from './outline'

const LEDGER = /\n?^<!-- outrigger: ([0-9a-z ]*)-->[ \t]*$\n*/m

/** What the user has added below it stays a passage of its own. */
export const withoutLedger = (text: string): string =>
  text.replace(LEDGER, (ledger) => (text.endsWith(ledger) ? '' : '\n'))

const withLedger = (text: string, hashes: string): string => `${text.trimEnd()}\n\n<!-- outrigger: ${hashes}-->\n`

/** `edited` is what the user made of `withoutLedger(stored)`. */
export function withText(stored: string, edited: string): string {
  const hashes = LEDGER.exec(stored)?.[1]
  return hashes === undefined ? edited : withLedger(withoutLedger(edited), hashes)
}

/** Without what a formatter changes: spacing, escapes, list and emphasis marks, table rules, and punctuation in code. */
export const unformatted = (passage: string): string =>
  passage
    .replace(/```[^]*?```/g, (code) => code.replace(/["';,]/g, ''))
    .replace(/^[ \t]*(?:[-*+]|\d+[.)])[ \t]+/gm, '')
    .replace(/-+/g, '-')
    .replaceAll('_', '*')
    .replace(/[\s\\]+/g, '')

/** FNV-1a. */
function hashOf(section: string, passage: string): string {
  let hash = 0x811c9dc5
  for (const character of `${section} ${unformatted(passage)}`)
    hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193)
  return (hash >>> 0).toString(36)
}

/** Its further lines are indented, so that no text can start a heading or another passage. */
export const item = (text: string): string => `- ${text.trim().replace(/\r?\n/g, '\n  ').replace(/ +$/gm, '')}`

export const paragraph = (text: string): string =>
  text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(?:#|<|```|~~~)/, '\\$&')

const joined = (passages: string[]): string =>
  passages.reduce(
    (text, passage, at) =>
      text +
      (at === 0 ? '' : LIST_MARK.test(passage) && LIST_MARK.test(passages[at - 1] ?? '') ? '\n' : '\n\n') +
      passage,
    '',
  )

interface Updated {
  text: string
  /** Passages of the user's that stay. */
  kept: number
  /** Those that were given again although the user has changed or removed them. */
  leftOut: number
}

/** The passages for each heading. Without any, a section stays as it is. */
export type Contents = Record<string, string[] | undefined>

export function updateDocument(stored: string, contents: Contents): Updated {
  const ledger = new Set(LEDGER.exec(stored)?.[1]?.split(' ').filter(Boolean))
  const sections = sectionsOf(withoutLedger(stored).trimEnd())
  // The title may have the same words as a heading.
  const title = sections.find((section) => section.level === 1)
  const everywhere = sections.flatMap(passagesOf)
  const counts = { kept: 0, leftOut: 0 }

  for (const [heading, given] of Object.entries(contents)) {
    const name = nameOf(heading)
    if (!given) continue
    let section = sections.find((other) => other.name === name && other !== title)
    const hash = (passage: string): string => hashOf(name, passage)
    const old = section ? passagesOf(section) : []
    const present = new Set(old.map(hash))
    // A passage that is in the ledger and not here is one that the user has changed, moved or removed.
    const wanted = given.filter((passage) => present.has(hash(passage)) || !ledger.has(hash(passage)))
    const usersOwn = old.filter((passage) => !ledger.has(hash(passage)))
    const taken = new Set([...usersOwn, ...everywhere.filter((passage) => !old.includes(passage))].map(hash))
    const merged = wanted
      .filter((passage) => !usersOwn.some((own) => hash(own) === hash(passage)))
      // One that says the same stays as it was formatted.
      .map((passage) =>
        old.includes(passage) ? passage : (old.find((other) => hash(other) === hash(passage)) ?? passage),
      )
    counts.kept += usersOwn.length
    counts.leftOut += given.filter((passage) => !wanted.includes(passage) && !taken.has(hash(passage))).length

    const ours = merged.map(hash)
    let at = 0
    for (const passage of old) {
      if (usersOwn.includes(passage)) merged.splice(at++, 0, passage)
      else
        at =
          merged.findIndex((other, index) => index >= at && hash(other) === hash(passage)) + 1 ||
          Math.min(at + 1, merged.length)
    }
    for (const dropped of present) ledger.delete(dropped)
    for (const added of ours) ledger.add(added)

    if (!section) {
      // The user has renamed or removed it, or it never had anything.
      if (merged.length === 0) continue
      if (sections.at(-1)?.lines.at(-1) !== '') sections.at(-1)?.lines.push('')
      sections.push((section = { name, level: 2, lines: [`## ${heading}`] }))
    }
    section.lines = [section.lines[0] ?? '', '', ...(merged.length > 0 ? [joined(merged), ''] : [])]
  }
  const text = sections.flatMap(({ lines }) => lines).join('\n')
  return {
    text: withLedger(
      text,
      [...ledger]
        .sort()
        .map((hash) => `${hash} `)
        .join(''),
    ),
    ...counts,
  }
}
