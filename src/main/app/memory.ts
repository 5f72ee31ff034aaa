import type { Conversation } from '@shared/conversation'
import type { Memory } from '../api/memory'
import type { Storage } from '../workspace/storage'

export const memoryFor = (_storage: Storage, _conversation: Conversation): Memory => ({ wake: () => '' })

/** Empty when there is nothing to tell. `except` is the conversation that wakes, and `brief` is for a small context. */
export const wakingOf = (
  _storage: Storage,
  _projectId: number,
  _options: { except?: string; brief?: boolean } = {},
): string => ''
