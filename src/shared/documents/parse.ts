// What the workflow reads from its documents. People edit them, so it asks for little.
import { findingStatuses, severities, type DocumentKind, type Finding, type PlanStep } from '../workflow'
import { LIST_MARK, passagesOf, passagesUnder, sectionsOf } from './outline'
import { withoutLedger } from './passages'

export const PROGRESS = '.outrigger/progress.md'
export const FOLDERS = { design: '.outrigger/designs', plan: '.outrigger/plans', review: '.outrigger/reviews' }

/** `path` is relative to the project, with forward slashes. */
export function kindOf(path: string): DocumentKind | undefined {
  if (path === PROGRESS) return 'progress'
  const folder = /^(.*)\/[^/]+\.md$/.exec(path)?.[1]
  return (['design', 'plan', 'review'] as const).find((kind) => FOLDERS[kind] === folder)
}

export const titleIn = (text: string): string | undefined => /^# +(.+)/m.exec(text)?.[1]?.trim()

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

export const textUnder = (text: string, heading: string): string =>
  oneLine(passagesUnder(withoutLedger(text), heading).join(' '))

/** The documents that a text links to or names, relative to the project. */
export function documentsNamedIn(text: string): string[] {
  const found = text.matchAll(/(?:\.outrigger\/|\.\.\/|[(<])((?:designs|plans|reviews)\/[^/\n<>]+?\.md)/g)
  return [...new Set([...found].map(([, path]) => `.outrigger/${path}`))]
}

export const sourceOf = (plan: string): string | undefined => documentsNamedIn(textUnder(plan, 'Source'))[0]

const allPassages = (text: string): string[] => sectionsOf(withoutLedger(text)).flatMap(passagesOf)

const BOX = /^\[([ xX])\]\s*/
const VERIFY = /\n\s*(?:[-*+]\s+)?\**Verify:\**/i

/** The items under Steps, and any other that has a box and says how it is verified, wherever the user has moved it. */
export function parseSteps(plan: string): PlanStep[] {
  const listed = passagesUnder(withoutLedger(plan), 'Steps')
  return allPassages(plan).flatMap((passage) => {
    const body = passage.replace(LIST_MARK, '')
    const isStep = body !== passage && (listed.includes(passage) || (BOX.test(body) && VERIFY.test(body)))
    const [text = '', verify] = body.replace(BOX, '').split(VERIFY).map(oneLine)
    return isStep && text ? { text, verify, done: /^\[x\]/i.test(body) } : []
  })
}

const FINDING = /^(?:[-*+]|\d+[.)]|#+)\s+(?:\[[ xX]\]\s+)?[*~]*(F\d+)\b[*~]*:?(.*)/
const STATUS = /^(\s*(?:[-*+]\s+)?\**Status\**:[*_` \t]*)(open|fixed|dismissed)\b/im

/** Each finding's lines, from its id to the next finding or heading. */
function findingSpans(lines: string[]): { id: string; from: number; to: number }[] {
  return lines.flatMap((line, from) => {
    const id = FINDING.exec(line)?.[1]
    const length = id ? lines.slice(from + 1).findIndex((next) => FINDING.test(next) || /^(#|<!--)/.test(next)) : 0
    return id ? { id, from, to: length < 0 ? lines.length : from + 1 + length } : []
  })
}

export function parseFindings(review: string): Finding[] {
  const lines = review.split('\n')
  return findingSpans(lines).map(({ id, from, to }) => {
    const head = FINDING.exec(lines[from] ?? '')?.[2] ?? ''
    const [place = '', path, line] = /`([^`]+):(\d+)`/.exec(head) ?? []
    const severity = severities.find((name) => head.trim().toLowerCase().startsWith(name))
    const status = STATUS.exec(lines.slice(from, to).join('\n'))?.[2]?.toLowerCase()
    const title = head
      .trim()
      .slice(severity?.length)
      .replace(place, '')
      .replace(/^[\s·:-]+/, '')
    return {
      id,
      title,
      severity,
      path,
      line: line === undefined ? undefined : Number(line),
      status: findingStatuses.find((name) => name === status) ?? 'open',
    }
  })
}

/** Changes that one word, or adds a line for it, so that whatever the user has written in the finding stays. */
export function withStatus(review: string, id: string, status: Finding['status']): string {
  const lines = review.split('\n')
  const span = findingSpans(lines).find((candidate) => candidate.id === id)
  if (!span) return review
  const own = lines.slice(span.from, span.to).join('\n')
  const updated = STATUS.test(own) ? own.replace(STATUS, `$1${status}`) : own.replace(/$/m, `\n  - Status: ${status}`)
  return lines.toSpliced(span.from, span.to - span.from, updated).join('\n')
}

/** Findings are only ever added, after the last passage of their section. */
export function withFindings(review: string, findings: string[]): string {
  if (findings.length === 0) return review
  const sections = sectionsOf(review)
  const section = sections.find(({ name }) => name === 'findings')
  if (!section) return `${review.trimEnd()}\n\n## Findings\n\n${findings.join('\n')}\n`
  section.lines = [section.lines.join('\n').trimEnd(), '', findings.join('\n'), '']
  return sections.flatMap(({ lines }) => lines).join('\n')
}
