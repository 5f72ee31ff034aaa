// Markdown as far as the workflow needs it: sections, and the passages in them.

export interface Section {
  /** In lower case, without marks. Empty for what precedes the first heading. */
  name: string
  /** Its lines, the heading first. */
  lines: string[]
}

const HEADING = /^#{1,6}[ \t]+(.*)/
export const LIST_MARK = /^(?:[-*+]|\d+[.)])[ \t]+/

export const nameOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, ' ')
    .trim()

/** Returns a function that says of each next line whether it lies inside fenced code. */
function fenceFollower(): (line: string) => boolean {
  let fence: string | undefined
  return (line) => {
    const wasInside = fence !== undefined
    const mark = /^ {0,1}(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1]
    if (fence === undefined) fence = mark
    else if (mark?.startsWith(fence)) fence = undefined
    return wasInside
  }
}

/** Joined again, their lines are the text. */
export function sectionsOf(text: string): Section[] {
  const sections: Section[] = []
  const isFenced = fenceFollower()
  for (const line of text.split('\n')) {
    const heading = isFenced(line) ? undefined : HEADING.exec(line)?.[1]
    if (heading !== undefined || sections.length === 0) sections.push({ name: nameOf(heading ?? ''), lines: [] })
    sections.at(-1)?.lines.push(line)
  }
  return sections
}

/** Each is a paragraph, or a list item with whatever is indented under it. */
export function passagesOf({ lines }: Section): string[] {
  const passages: string[][] = []
  const isFenced = fenceFollower()
  const body = HEADING.test(lines[0] ?? '') ? lines.slice(1) : lines
  body.forEach((line, index) => {
    const starts = !isFenced(line) && /^\S/.test(line) && (LIST_MARK.test(line) || !body[index - 1]?.trim())
    if (starts || (passages.length === 0 && line.trim())) passages.push([])
    passages.at(-1)?.push(line)
  })
  return passages.map((passage) => passage.join('\n').replace(/\n\s*$/, ''))
}

/** 1 for a title, and 0 without a heading. */
export const levelOf = ({ lines }: Section): number => /^#+(?=[ \t])/.exec(lines[0] ?? '')?.[0].length ?? 0

/** With those under its subheadings. A title may read like a heading, so the heading comes first. */
export function passagesUnder(text: string, heading: string): string[] {
  const sections = sectionsOf(text)
  const named = sections.filter(({ name }) => name === nameOf(heading))
  const section = named.find((candidate) => levelOf(candidate) > 1) ?? named[0]
  if (!section) return []
  const later = sections.slice(sections.indexOf(section) + 1)
  const end = later.findIndex((other) => levelOf(other) <= Math.max(2, levelOf(section)))
  return [section, ...(end < 0 ? later : later.slice(0, end))].flatMap(passagesOf)
}
