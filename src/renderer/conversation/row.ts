// The kinds of row that a conversation is drawn in.
import type { CheckRun } from '@shared/checks'
import type { Compaction, Message, Remarks, ToolResult, Usage } from '@shared/conversation'
import type { Committed } from '@shared/git'
import type { Phrase } from '@shared/i18n'
import type { Notice } from '@shared/ipc'
import type { LiveAgent } from '@shared/live'
import type { Mode } from '@shared/workflow'

/** `unmade`: calls that came to nothing for one reason, such as a review that was rejected. */
export type RunKind = 'lookups' | 'edits' | 'unmade'

export type RowBody =
  | { kind: 'user'; message: Message }
  /** Text that comes with no call `isAnswer`. If it `endsTurn`, the row under it has its buttons. */
  | { kind: 'text'; text: string; isAnswer: boolean; endsTurn?: boolean }
  | { kind: 'remarks'; remarks: Remarks }
  | { kind: 'reasoning'; text: string; streaming?: boolean }
  /** What `isBackground` was sent ahead of a message, and is shown under it. */
  | { kind: 'instructions' | 'feedback'; title: Phrase; text: string; isBackground?: boolean }
  | { kind: 'result'; result: ToolResult }
  | { kind: 'run'; of: RunKind; rows: Row[] }
  | { kind: 'kept'; turns: number[] }
  | { kind: 'publish'; made: Committed }
  | { kind: 'branches'; branches: number[] }
  | { kind: 'compaction'; compaction: Compaction }
  /** If it `isRestated`, the failure at its turn's end shows the verdict, where the user will look. */
  | { kind: 'checks'; run: CheckRun; isRestated?: boolean }
  /** `runId` is the entry of the turn's last run. */
  | { kind: 'checksFailed'; text: Phrase; runId?: number }
  | { kind: 'mode'; mode: Mode }
  | { kind: 'agent'; agent: LiveAgent; title: Phrase; waiting: boolean }
  /** `rows` are those of the checks that came last in the turn. */
  | {
      kind: 'end'
      turn: number
      changed: boolean
      usage?: Usage
      answer?: { text: string; entryId: number }
      rows: Row[]
    }
  | { kind: 'progress'; title: Phrase; waiting?: boolean }
  /** What the turn waits for. Never clipped, since a countdown comes last. */
  | { kind: 'status'; text: Phrase }
  | { kind: 'notice'; notice: Notice; failed?: 'compaction' }

/** `entryId` is the last entry that the row shows, and never falls along the list. */
export type Row = RowBody & { entryId: number; opensTurn?: boolean }
