// Turns stored entries and the running turn into the rows of the conversation.
import type { Entry } from '@shared/conversation'
import { phrase, say } from '@shared/i18n'
import type { Transcript } from '@shared/ipc'
import { agentsIn, type LiveTurn } from '@shared/live'
import { withLateOutcomes } from '@shared/outcomes'
import type { Row, RowBody } from './row'
import { appendRow } from './runs'

export const NOT_STORED = Infinity
/** More calls than this that run or wait at once share a row. */
const MOST_CALLS = 3

const BACKGROUND = { memory: 'noteRow.woke', project: 'reminder.project' } as const

function bodiesOf(entry: Entry): RowBody[] {
  switch (entry.type) {
    case 'user':
      return [{ kind: 'user', message: { text: entry.text, attachments: entry.attachments } }]
    case 'feedback':
      return [{ kind: 'feedback', title: entry.title, text: entry.text }]
    case 'reminder':
      return [{ kind: 'instructions', title: entry.title, text: entry.text }]
    case 'instructions': {
      const title = entry.source ? phrase(BACKGROUND[entry.source]) : phrase('ui.instructions', { path: entry.path })
      return [{ kind: 'instructions', title, text: entry.text, isBackground: entry.source !== undefined }]
    }
    case 'reply': {
      // A call is shown by its result.
      const isAnswer = entry.parts.every(({ type }) => type !== 'call')
      return entry.parts.flatMap((part): RowBody | [] => {
        if (part.type === 'call' || !part.text.trim()) return []
        return part.type === 'text'
          ? { kind: 'text', text: part.text, isAnswer }
          : { kind: 'reasoning', text: part.text }
      })
    }
    case 'result':
      return [{ kind: 'result', result: entry }]
    case 'compaction':
      return [{ kind: 'compaction', compaction: entry }]
    case 'checks':
      return [{ kind: 'checks', run: entry }]
    case 'mode':
      return [{ kind: 'mode', mode: entry.mode }]
    case 'notice':
      if (entry.failed === 'checks') return [{ kind: 'checksFailed', text: entry.text }]
      return [{ kind: 'notice', notice: { level: entry.level, text: entry.text }, failed: entry.failed }]
  }
}

/** Removes the background rows at the end, so that a turn begins with what the user wrote. */
const takeBackground = (rows: Row[]): Row[] =>
  rows.splice(rows.findLastIndex((row) => row.kind !== 'instructions' || !row.isBackground) + 1)

/** Closes a turn. The row takes over the checks at the turn's end, and the buttons of its answer. */
function appendEnd(rows: Row[], end: Row & { kind: 'end' }): void {
  const checksAt = rows.findLastIndex(({ kind }) => kind !== 'checks' && kind !== 'checksFailed') + 1
  const last = rows[checksAt - 1]
  const answer = last?.kind === 'text' && last.isAnswer ? last : undefined
  if (!end.changed && !end.usage && !answer) return
  if (answer) answer.endsTurn = true
  rows.push({ ...end, answer, rows: rows.splice(checksAt) })
}

export const classOf = ({ kind, opensTurn }: Row): string => `column row row-${kind}${opensTurn ? ' opens-turn' : ''}`

/** `later` are the entries that may tell how a call came out, which for a sub-agent are its parent's too. */
export function rowsOfEntries(
  { entries, changedTurns, usage }: Pick<Transcript, 'entries' | 'changedTurns' | 'usage'>,
  running: boolean,
  later = entries,
): Row[] {
  const rows: Row[] = []
  const changed = new Set(changedTurns)
  // Feedback joins the latest turn even if it is about another, so a turn's changes stand before it.
  // A turn of nothing but feedback, such as applying a draft, ends with its first entry.
  const own = entries.filter(({ type }) => type !== 'feedback')
  const lastOfTurn = new Map([...entries.toReversed(), ...own].map(({ turn, id }) => [turn, id]))
  const lastRuns = new Map(entries.flatMap(({ type, turn, id }) => (type === 'checks' ? [[turn, id] as const] : [])))
  const failedTurns = new Set(
    entries.flatMap((one) => (one.type === 'notice' && one.failed === 'checks' ? one.turn : [])),
  )
  const begun = new Set(entries.flatMap(({ type, turn }) => (type === 'instructions' || type === 'mode' ? [] : turn)))
  const unopened = new Set(entries.flatMap(({ type, turn }) => (type === 'user' ? turn : [])))
  unopened.delete(entries[0]?.turn ?? 0)
  for (const entry of withLateOutcomes(entries, later)) {
    const { id: entryId, turn, branches } = entry
    const bodies = bodiesOf(entry)
    const [first] = bodies
    if (first?.kind === 'checks') first.isRestated = failedTurns.has(turn)
    if (first?.kind === 'checksFailed') first.runId = lastRuns.get(turn)
    if (entry.type === 'feedback' && entry.keptTurns) bodies.push({ kind: 'kept', turns: entry.keptTurns })
    if (entry.type === 'feedback' && entry.commit && entry.branch)
      bodies.push({ kind: 'publish', made: { id: entry.commit.slice(0, 7), branch: entry.branch, changedByHook: [] } })
    const isUsers = entry.type === 'user' || entry.type === 'feedback'
    if (branches && branches.length > 1) bodies.splice(isUsers ? 1 : 0, 0, { kind: 'branches', branches })
    if ('remarks' in entry && entry.remarks) bodies.push({ kind: 'remarks', remarks: entry.remarks })
    const background = entry.type === 'user' ? takeBackground(rows) : []
    if (background[0]?.opensTurn) unopened.add(turn)
    for (const body of [...bodies, ...background])
      appendRow(rows, { ...body, entryId, opensTurn: unopened.delete(turn) })
    const endsTurn = lastOfTurn.get(turn) === entryId && !(running && turn === entries.at(-1)?.turn)
    // What came before a message that has been replaced is all that this branch has of its turn.
    if (endsTurn && begun.has(turn)) {
      // Some servers count nothing.
      const used = usage[turn]?.inputTokens ? usage[turn] : undefined
      appendEnd(rows, { kind: 'end', turn, changed: changed.has(turn), usage: used, rows: [], entryId })
    }
  }
  return rows
}

/** `name` is that of the sub-agent whose turn it is. */
export function rowsOfLiveTurn({ reasoning, text, calls, questions, status }: LiveTurn, name?: string): Row[] {
  const asks = (from?: string) => questions.some(({ question }) => question.from === from)
  const rows: RowBody[] = []
  if (reasoning.trim()) rows.push({ kind: 'reasoning', text: reasoning, streaming: !text })
  if (text.trim()) rows.push({ kind: 'text', text, isAnswer: true })
  const own = calls.filter(({ agent }) => !agent).map(({ title }) => title)
  const titles =
    own.length > MOST_CALLS ? [phrase('run.pending', { first: say(own[0] ?? ''), count: own.length })] : own
  for (const title of titles) rows.push({ kind: 'progress', title, waiting: asks(name) })
  for (const { title, agent } of calls) {
    if (agent)
      rows.push({
        kind: 'agent',
        agent,
        title,
        waiting: [agent, ...agentsIn(agent.live)].some((one) => asks(one.name)),
      })
  }
  if (status) rows.push({ kind: 'status', text: status })
  if (rows.length === 0) rows.push({ kind: 'progress', title: phrase('ui.working') })
  return rows.map((row) => ({ ...row, entryId: NOT_STORED }))
}
