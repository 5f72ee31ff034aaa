// Owns what tools keep from call to call, such as a kernel or a browser.
import type { Closable, Keep } from '../api/system'

export interface Resources {
  for(conversationId: string): Keep
  /** Without an id, everything. */
  release(conversationId?: string): Promise<void>
}

export function createResources(): Resources {
  const owners = new Map<string, Map<string, Closable>>()
  return {
    for: (conversationId) => (scope, key, create) => {
      const owner = scope === 'process' ? '' : conversationId
      const kept = owners.get(owner) ?? new Map<string, Closable>()
      owners.set(owner, kept.set(key, kept.get(key) ?? create()))
      return kept.get(key) as ReturnType<typeof create>
    },
    async release(conversationId) {
      const ids = conversationId === undefined ? [...owners.keys()] : [conversationId]
      const kept = ids.flatMap((id) => [...(owners.get(id)?.values() ?? [])])
      for (const id of ids) owners.delete(id)
      await Promise.allSettled(kept.map(async (one) => await one.close()))
    },
  }
}
