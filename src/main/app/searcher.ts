import type { Conversation } from '@shared/conversation'
import type { Hits, KnowledgeQuery } from '@shared/memory'
import type { PastConversations } from '../api/history'
import type { Storage } from '../workspace/storage'

export interface Searcher {
  historyFor(conversation: Conversation): PastConversations
  search(query: KnowledgeQuery): Promise<Hits>
  close(): Promise<void>
}

export const createSearcher = (_storage: Storage): Searcher => ({
  historyFor: () => ({ search: () => Promise.resolve() }),
  search: () => Promise.resolve({ notes: [], messages: [] }),
  close: () => Promise.resolve(),
})
