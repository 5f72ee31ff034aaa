import type { KnowledgeQuery, MessageHit } from '@shared/memory'
import type { Database } from '../database'
import { matchOf, type QueryOptions } from '../search/terms'
import { snippetOf } from './snippet'
import { bodyOf, roleOf, searchableText } from './text'

export type MessageQuery = Omit<KnowledgeQuery, 'kind'>

type Row = Omit<MessageHit, 'role' | 'snippet'> & { body: string }

/** What a sub-agent found is in its answer, which its parent holds. */
const IN_PROJECT = '(@projectId IS NULL OR project_id = @projectId) AND conversations.parent_id IS NULL'

/** Bodies are read only for the entries that `found` keeps. */
const hitsOf = (found: string): string => `
  SELECT conversation_id AS conversationId, project_id AS projectId, title, entries.id AS entryId,
    entries.created_at AS createdAt, body
  FROM (${found}) AS found CROSS JOIN entries ON entries.id = found.id
    CROSS JOIN conversations ON conversations.id = conversation_id
  ORDER BY place, entries.id DESC`

const MATCHING = hitsOf(`
  SELECT entries.id, bm25(history_index) AS place
  FROM history_index CROSS JOIN entries ON entries.id = history_index.rowid
    CROSS JOIN conversations ON conversations.id = conversation_id
  WHERE history_index MATCH @match AND ${IN_PROJECT} AND entries.created_at >= @since
  ORDER BY place, entries.id DESC LIMIT @limit`)

const OPENINGS = hitsOf(`
  SELECT place, (SELECT id FROM entries WHERE conversation_id = recent.id AND body ->> 'type' = 'user'
                 ORDER BY parent_id, id LIMIT 1) AS id
  FROM (SELECT id, -created_at AS place FROM conversations
        WHERE ${IN_PROJECT} AND created_at >= @since AND leaf_id IS NOT NULL
        ORDER BY place, rowid DESC LIMIT @limit) AS recent`)

/** Sees only what is indexed. An empty query gives the first message of the newest conversations. */
export function searchMessages(
  db: Database,
  recalling: string[],
  query: MessageQuery,
  options: QueryOptions = {},
): MessageHit[] {
  const { text, projectId = null, since = 0, limit } = query
  const match = matchOf(text, options)
  if (!match && text.trim()) return []
  const rows = db.sql<Row>(match ? MATCHING : OPENINGS).all({ match, projectId, since, limit })
  return rows.map(({ body: json, ...row }) => {
    const body = bodyOf(json)
    return { ...row, role: roleOf(body), snippet: snippetOf(searchableText(body, recalling), text, options) }
  })
}
