// Modes, the TODO list and the workflow's documents, as the window and the tools see them.

export const modes = ['code', 'ask', 'design', 'plan', 'review'] as const
export type Mode = (typeof modes)[number]

export const todoStatuses = ['pending', 'in_progress', 'completed', 'cancelled'] as const

export interface Todo {
  id: string
  content: string
  status: (typeof todoStatuses)[number]
}

/** The TODO list as the model reads it. */
export const listOf = (todos: Todo[]): string =>
  todos.map(({ id, status, content }) => `${id} [${status}] ${content}`).join('\n')

export type DocumentKind = 'design' | 'plan' | 'review' | 'progress'

export const severities = ['critical', 'high', 'medium', 'low'] as const
export const findingStatuses = ['open', 'fixed', 'dismissed'] as const

export interface Finding {
  /** `F1`, `F2`, … */
  id: string
  title: string
  severity?: (typeof severities)[number]
  path?: string
  line?: number
  status: (typeof findingStatuses)[number]
}

export interface PlanStep {
  text: string
  verify?: string
  done: boolean
}

/** `changed`: it was approved, and says something else now. */
export type Approval = 'none' | 'approved' | 'changed'

export interface WorkDocument {
  /** Relative to the project. */
  path: string
  kind: DocumentKind
  title: string
  /** With LF line ends, and without the comment in which Outrigger keeps track of its own passages. */
  text: string
  /** A hash of the file's bytes. An approval or a save names the version that the user saw. */
  version: string
  updatedAt: number
  approval: Approval
  /** The design or the review that a plan came from. */
  source?: { path: string; approval: Approval }
  /** Only a plan has steps. */
  steps: PlanStep[]
  /** Only a review has findings. */
  findings: Finding[]
}

/** The turn that a gate starts. */
export interface Handover {
  mode: Mode
  text: string
  /** These TODOs take the place of the conversation's list. */
  todos?: Todo[]
}
