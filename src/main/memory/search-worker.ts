// The thread that indexes, searches and reads history, on a connection of its own.
import { setImmediate } from 'node:timers/promises'
import { workerData } from 'node:worker_threads'
import type { Hits, KnowledgeQuery, MessageHit } from '@shared/memory'
import type { NumberedHit, Transcript } from '../api/memory'
import { openDatabase } from '../store/database'
import {
  indexNextBatch,
  numberOf,
  readTranscript,
  searchMessages,
  type MessageQuery,
  type TranscriptRange,
} from './history'
import { searchNotes } from './note-store'
import type { QueryOptions } from './terms'
import { serve } from '../base/thread'

export interface SearchSetup {
  home: string
  /** The names of the tools whose calls are not searched. */
  excludedTools: string[]
}

const { home, excludedTools } = workerData as SearchSetup
const db = openDatabase(home)
let closed = false

async function findMessages(query: MessageQuery, options?: QueryOptions): Promise<MessageHit[]> {
  // Between batches the thread answers other requests, such as the one to close.
  while (query.text.trim() && !closed && indexNextBatch(db, excludedTools)) await setImmediate()
  return closed ? [] : searchMessages(db, excludedTools, query, options)
}

const functions = {
  async search(query: KnowledgeQuery): Promise<Hits> {
    const { kind } = query
    return {
      notes: kind === 'conversations' ? [] : searchNotes(db, query),
      messages: kind === 'all' || kind === 'conversations' ? await findMessages(query, { prefix: true }) : [],
    }
  },
  searchHistory: async (query: MessageQuery): Promise<NumberedHit[]> =>
    (await findMessages(query)).map((hit) => ({ ...hit, number: numberOf(db, hit) })),
  read: (range: TranscriptRange): Transcript | undefined => readTranscript(db, range),
  close(): void {
    closed = true
    db.close()
  },
}

export type SearchWorker = typeof functions

serve(functions)
