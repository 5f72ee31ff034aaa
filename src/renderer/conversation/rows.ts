// What the conversation shows, one row a thing. Rows are only added at the end, so an index identifies one.
import type { Entry, ToolResult } from '@shared/conversation'
import { phrase, type Phrase } from '@shared/i18n'
import type { Notice } from '@shared/ipc'
import type { LiveTurn } from '@shared/live'

export type Row =
  | { kind: 'user' | 'text'; text: string }
  | { kind: 'reasoning'; text: string; streaming?: boolean }
  | { kind: 'instructions'; path: string; text: string }
  | { kind: 'result'; result: ToolResult }
  | { kind: 'progress'; title: Phrase; waiting?: boolean }
  | { kind: 'notice'; notice: Notice }

export function rowsOfEntry(entry: Entry): Row[] {
  switch (entry.type) {
    case 'user':
      return [{ kind: 'user', text: entry.text }]
    case 'instructions':
      return [{ kind: 'instructions', path: entry.path, text: entry.text }]
    case 'reply':
      // A call is shown by its result.
      return entry.parts.flatMap((part) =>
        part.type !== 'call' && part.text.trim() ? [{ kind: part.type, text: part.text }] : [],
      )
    case 'result':
      return [{ kind: 'result', result: entry }]
    case 'notice':
      return [{ kind: 'notice', notice: { level: entry.level, text: entry.text } }]
  }
}

export function rowsOfLiveTurn({ reasoning, text, calls, questions }: LiveTurn): Row[] {
  const rows: Row[] = []
  if (reasoning.trim()) rows.push({ kind: 'reasoning', text: reasoning, streaming: !text })
  if (text.trim()) rows.push({ kind: 'text', text })
  for (const { title } of calls) rows.push({ kind: 'progress', title, waiting: questions.length > 0 })
  return rows.length > 0 ? rows : [{ kind: 'progress', title: phrase('ui.working') }]
}
