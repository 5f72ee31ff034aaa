// Owns what tools keep from call to call, such as a kernel or a browser.
import type { Closable, Keep } from '../api/system'

export interface Resources {
  for(conversationId: string): Keep
  endTurn(conversationId: string): Promise<void>
  /** Without an id, everything. */
  release(conversationId?: string): Promise<void>
}

export function createResources(): Resources {
  const owners = new Map<string, Map<string, Closable>>()
  const turnOf = (conversationId: string): string => `turn of ${conversationId}`

  async function close(ids: string[]): Promise<void> {
    const kept = ids.flatMap((id) => [...(owners.get(id)?.values() ?? [])])
    for (const id of ids) owners.delete(id)
    await Promise.allSettled(kept.map(async (one) => await one.close()))
  }

  return {
    for: (conversationId) => (scope, key, create) => {
      const owner = { process: '', conversation: conversationId, turn: turnOf(conversationId) }[scope]
      const kept = owners.get(owner) ?? new Map<string, Closable>()
      owners.set(owner, kept.set(key, kept.get(key) ?? create()))
      return kept.get(key) as ReturnType<typeof create>
    },
    endTurn: (conversationId) => close([turnOf(conversationId)]),
    release: (conversationId) =>
      close(conversationId === undefined ? [...owners.keys()] : [conversationId, turnOf(conversationId)]),
  }
}
