// What passes between us and the engine's process.
import type { ChatHistoryItem, ChatModelFunctions } from 'node-llama-cpp'
import type { Usage } from '@shared/conversation'
import type { Delta } from '../model'

export interface Job {
  file: string
  contextWindow: number
  maxOutputTokens: number
  /** For models that reason. */
  thoughtTokens: number
  history: ChatHistoryItem[]
  functions?: ChatModelFunctions
}

export interface Answer {
  calls: { name: string; params: unknown }[]
  /** The call that the output limit ended. */
  unfinished?: { name: string; input: string }
  cutOff: boolean
  usage: Usage
}

export type Problem = 'noEngine' | 'loadFailed' | 'failed' | 'full' | 'crashed'
export type Outcome = { answer: Answer } | { problem: Problem; cause: string }

/** An order without a job cancels the job of that id. */
export type Order = { id: number; job?: Job }
export type Report = { id: number } & ({ delta: Delta } | { outcome: Outcome })
