// What the model does with the memory.
import type { Conversation } from '@shared/conversation'
import { UserError } from '@shared/errors'
import type { Note } from '@shared/memory'
import { dayOf } from '../api/limits'
import type { Memory, Noted } from '../api/memory'
import { ToolError } from '../api/tool'
import {
  dropSummary,
  findDuplicate,
  findRow,
  GLOBAL,
  idOf,
  insertNote,
  insertSummary,
  membersOf,
  noteOf,
  ownerOf,
  listNotes,
  reviseNote,
  searchNotes,
  type NoteRow,
} from './note-store'
import { indexedText } from './terms'
import type { Storage } from '../workspace/storage'
import { noteText } from './notes'
import { lineOf, OLDER, wakingOf } from './waking'

const MOST = { recalled: 20, older: 60, compared: 5 }
/** The share of their words that two notes have in common, from which on they say nearly the same. */
const SIMILAR_FROM = 0.6

function similarity(one: string, other: string): number {
  const a = new Set(indexedText(one).split(' '))
  const b = new Set(indexedText(other).split(' '))
  return a.intersection(b).size / a.union(b).size
}

function checked(text: string): string {
  try {
    return noteText(text)
  } catch (error) {
    throw error instanceof UserError ? new ToolError(error.message) : error
  }
}

export function memoryFor(storage: Storage, conversation: Pick<Conversation, 'id' | 'projectId'>): Memory {
  const { db } = storage
  const { id: conversationId, projectId } = conversation
  const owner = ownerOf(db, projectId)
  const search = (text: string, limit: number): Note[] =>
    searchNotes(db, { text, projectId, kind: 'notes', limit }, {}).map(({ note }) => note)

  function find(id: string): NoteRow {
    const row = findRow(db, id)
    if (row?.forgotten === 0 && [owner, GLOBAL].includes(row.owner)) return row
    throw new ToolError(`There is no note ${JSON.stringify(id)} in this memory`, {
      advice: 'Find its id with memory_recall.',
    })
  }

  const note: Memory['note'] = (given, { scope, replaces }) => {
    const text = checked(given)
    const noted = db.write((): Noted => {
      const old = replaces ? find(replaces) : undefined
      if (old?.is_summary)
        throw new ToolError(`${replaces} is a summary`, { advice: 'Forget it, and compress its notes again.' })
      const target = scope === 'global' ? GLOBAL : scope ? owner : (old?.owner ?? owner)
      const duplicate = findDuplicate(db, target, text)
      if (old && duplicate && duplicate.id !== old.id)
        throw new ToolError(`${idOf(duplicate)} already says that`, {
          advice: `Forget ${idOf(old)} with memory_forget instead.`,
        })
      if (old && (old.text !== text || old.owner !== target))
        return { outcome: 'replaced', note: noteOf(reviseNote(db, old, { text, owner: target, conversationId })) }
      if (duplicate) return { outcome: 'repeated', note: noteOf(duplicate) }
      const row = insertNote(db, { text, conversationId, projectId: target === GLOBAL ? undefined : projectId })
      return { outcome: 'added', note: noteOf(row) }
    })
    const others = noted.outcome === 'added' ? search(text, MOST.compared) : []
    return {
      ...noted,
      similar: others.find((other) => other.id !== noted.note.id && similarity(text, other.text) >= SIMILAR_FROM),
    }
  }

  function zoom(id: string): string[] {
    if (id.trim() === OLDER)
      return [owner, GLOBAL].flatMap((one) =>
        (['notes', 'summaries'] as const).flatMap((list) => listNotes(db, list, one, MOST.older, 'ASC').map(lineOf)),
      )
    const row = find(id)
    const { earlier, conversationId: source } = noteOf(row)
    return [
      lineOf(row),
      ...(source ? [`From the conversation ${source}.`] : []),
      ...earlier.map(({ text, until }) => `Until ${dayOf(until)} it said: ${text}`),
      ...(row.is_summary ? ['It stands for:', ...membersOf(db, row).map(lineOf)] : []),
    ]
  }

  function compress(ids: string[], summary: string): string {
    const members = [...new Map(ids.map(find).map((row) => [row.id, row])).values()]
    for (const row of members) {
      if (row.summary_id !== null)
        throw new ToolError(`${idOf(row)} is already part of ${idOf({ id: row.summary_id })}`, {
          advice: 'Give that id in its place.',
        })
      if (row.owner !== members[0]?.owner)
        throw new ToolError('These are project notes and global ones', { advice: 'Compress each kind by itself.' })
    }
    return idOf(insertSummary(db, members, { text: checked(summary), conversationId }))
  }

  return {
    scopeOf: (id) => noteOf(find(id)),
    note,
    recall: (query) =>
      /^mem-\d+$/i.test(query.trim())
        ? [lineOf(find(query))]
        : search(query, MOST.recalled).map(({ id }) => lineOf(findRow(db, id) as NoteRow)),
    wake: () => wakingOf(storage, projectId, { except: conversationId }),
    forget: (id) =>
      db.write(() => {
        const row = find(id)
        const dropped = dropSummary(db, row.is_summary ? row.id : row.summary_id)
        if (!row.is_summary) reviseNote(db, row, { forgotten: true })
        return dropped - row.is_summary
      }),
    zoom,
    compress: (ids, summary) => db.write(() => compress(ids, summary)),
  }
}
