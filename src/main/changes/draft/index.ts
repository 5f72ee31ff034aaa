// Drafts, as turns and front ends use them. What only a draft needs is loaded with the first one.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { DraftOnly } from '@shared/checks'
import type { Conversation, EntryBody } from '@shared/conversation'
import { IDLE_DRAFT_DAYS, type Draft, type DraftSummary, type DraftUpdate } from '@shared/drafts'
import { attempt, UserError } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import type { ChangeSet } from '../../api/files'
import { isAlive } from '../../base/process-identity'
import { findConversation } from '../../store/conversations'
import { findDraft, listDrafts, markDraftUsed, setDraftSummary, type DraftRow } from '../../store/drafts'
import { DRAFTS, placesOf, type DraftPlaces } from '../../workspace/draft-places'
import { settingsFor } from '../../workspace/grants'
import type { Storage } from '../../workspace/storage'
import type { Checkpoints } from '../checkpoint'
import { draftOnlyIn } from '../checks/draft-only'
import { verdictOn } from '../checks/verdict'
import { describeChanges } from '../describe'
import type { NetChange } from './net'
import type { DraftPlan } from './plan'
import type { Application } from './sync'

const DAY_MS = 24 * 60 * 60 * 1000

export interface OpenDraft extends DraftPlaces {
  /** It is being made for this turn. */
  isNew: boolean
  /** Gives the warnings about the copy once it is whole. Nothing may touch the draft's files before. */
  ready: Promise<Phrase[]>
}

export interface DraftListeners {
  /** Adds to a conversation in which no turn runs, under that turn. */
  append(conversationId: string, body: EntryBody, turn?: number): void
  /** Ends what runs in a draft that is about to be removed. */
  release(draft: Draft): Promise<void>
}

export type Drafts = ReturnType<typeof createDrafts>

export function createDrafts(storage: Storage, checkpoints: Checkpoints, { append, release }: DraftListeners) {
  const { db, home, blobs } = storage
  const listeners = new Set<(conversationId: string) => void>()
  const removals = new Set<Promise<void>>()
  const announce = (conversationId: string): void => listeners.forEach((tell) => tell(conversationId))

  function draftOf(row: DraftRow): Draft {
    const { id, projectId, conversationId, title, createdAt, usedAt, owner, summary } = row
    const path = placesOf(home, row).root
    const known = JSON.parse(summary) as DraftSummary
    return { ...known, id, projectId, conversationId, title, path, isMaking: owner !== null, createdAt, usedAt }
  }

  /** A crash has cut its making short, or somebody has deleted its files. */
  const isBroken = (row: DraftRow): boolean =>
    row.owner === null ? !existsSync(placesOf(home, row).top) : !isAlive(row.owner)

  function madeRow(id: string): DraftRow {
    const row = findDraft(db, id)
    if (!row || isBroken(row)) throw new UserError('draft.gone', { id })
    if (row.owner !== null) throw new UserError('draft.stillMaking', { id })
    return row
  }

  function assertIdle({ conversationId, title }: DraftRow): void {
    if (findConversation(db, conversationId)?.running) throw new UserError('draft.running', { title })
  }

  function idleRow(id: string): DraftRow {
    const row = madeRow(id)
    assertIdle(row)
    return row
  }

  const changesOf = async (row: DraftRow): Promise<NetChange> =>
    (await import('./net')).netChangeOf(storage, placesOf(home, row), row.createdAt)

  const planOf = async (row: DraftRow, net: NetChange, except?: string[]): Promise<DraftPlan> =>
    (await import('./plan')).planApply(storage, placesOf(home, row), net, {
      conversationId: row.conversationId,
      except,
    })

  /** Compares the draft with its base, and stores the summary. */
  async function summarise(row: DraftRow): Promise<NetChange> {
    const net = await changesOf(row)
    const { settings } = settingsFor(storage, row.projectRoot)
    const diffs = await describeChanges({ root: row.projectRoot, blobs, encoding: settings.encoding }, net.changes)
    const sum = (key: 'added' | 'removed'): number => diffs.reduce((total, diff) => total + diff[key], 0)
    const changedFiles = diffs.flatMap(({ path, movedFrom }) => (movedFrom ? [movedFrom, path] : path))
    const verdict = await verdictOn({ db, checkpoints, settings }, row.conversationId, async () => ({
      folder: placesOf(home, row).projectTop,
      changes: (await planOf(row, net)).changes,
    }))
    const summary: DraftSummary = { changedFiles, added: sum('added'), removed: sum('removed'), verdict }
    if (JSON.stringify(summary) !== findDraft(db, row.id)?.summary) {
      db.release(() => setDraftSummary(db, row.id, summary))
      announce(row.conversationId)
    }
    return net
  }

  async function refresh(id: string): Promise<Draft> {
    await summarise(madeRow(id))
    return draftOf(madeRow(id))
  }

  /** Names all that discarding the draft would lose: its changed files, and its work that cannot be applied. */
  async function unappliedWork(id: string): Promise<string[]> {
    const row = madeRow(id)
    const [{ sideWorkOf }, net] = await Promise.all([import('./side-work'), summarise(row)])
    return [...draftOf(madeRow(id)).changedFiles, ...(await sideWorkOf(placesOf(home, row), net))]
  }

  function freeSpace(): void {
    const removal: Promise<void> = import('./lifecycle')
      .then(({ removeForgotten }) => removeForgotten(home))
      .finally(() => removals.delete(removal))
    removals.add(removal)
  }

  async function remove(row: DraftRow): Promise<void> {
    const { forgetDraft } = await import('./lifecycle')
    assertIdle(row)
    await release(draftOf(row))
    // Inside the transaction no other process can begin a turn in it.
    db.write(() => {
      assertIdle(row)
      forgetDraft(storage, placesOf(home, row))
    })
    const { root, top } = placesOf(home, row)
    for (const folder of new Set([root, top])) checkpoints.forget(folder)
    announce(row.conversationId)
    freeSpace()
  }

  async function clearIfIdle(row: DraftRow): Promise<void> {
    if (isBroken(row)) return remove(row)
    const isIdle = row.owner === null && Date.now() - row.usedAt >= IDLE_DRAFT_DAYS * DAY_MS
    if (!isIdle || draftOf(row).changedFiles.length > 0) return
    // What the user has edited by hand in the draft counts too, so the stored summary is not enough.
    if ((await unappliedWork(row.id)).length === 0) await remove(row)
  }

  return {
    /** The one used last comes first. Their summaries are as of the last `refresh`, turn or application. */
    list: (projectId?: number): Draft[] =>
      listDrafts(db, projectId)
        .filter((row) => !isBroken(row))
        .map(draftOf),
    find(id: string | undefined): Draft | undefined {
      const row = findDraft(db, id ?? '')
      return row && !isBroken(row) ? draftOf(row) : undefined
    },
    places: (id: string): DraftPlaces => placesOf(home, madeRow(id)),
    refresh,
    unappliedWork,
    /** From the base to the draft, at the paths of the project. */
    changes: async (id: string): Promise<ChangeSet> => (await changesOf(madeRow(id))).changes,
    /** The ignored files that checks find in the draft, and would not find in the folder after an application. */
    async draftOnly(id: string, checkedAt?: number): Promise<DraftOnly> {
      const row = madeRow(id)
      return draftOnlyIn(placesOf(home, row), await changesOf(row), checkedAt)
    },
    /** From the base to the draft, as a unified diff. */
    async diff(id: string): Promise<Buffer> {
      const row = madeRow(id)
      const [{ unifiedDiff }, { changes }] = await Promise.all([import('./diff'), changesOf(row)])
      return unifiedDiff(blobs, row.projectRoot, changes)
    },
    /** The bytes that it takes on disk. */
    measure: async (id: string): Promise<number> => (await import('./copy')).measureCopy(join(home, DRAFTS, id)),
    /** Hears when a conversation's draft has been made or removed, or has another summary. Returns the function that unsubscribes. */
    onChange(listener: (conversationId: string) => void): () => void {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },

    /** Gives the draft of a conversation that this process has claimed, and starts making one if it has none. */
    async open(
      conversation: Conversation,
      signal: AbortSignal,
      onProgress: (text: Phrase) => void,
    ): Promise<OpenDraft> {
      const row = findDraft(db, conversation.draftId ?? '')
      if (row && row.owner === null && !isBroken(row)) {
        markDraftUsed(db, row.id)
        return { ...placesOf(home, row), isNew: false, ready: Promise.resolve([]) }
      }
      const { forgetDraft, makeDraft, registerDraft } = await import('./lifecycle')
      if (row) forgetDraft(storage, placesOf(home, row))
      const places = registerDraft(storage, conversation)
      const ready = makeDraft(storage, places, signal, onProgress).finally(() => announce(conversation.id))
      return { ...places, isNew: true, ready }
    },

    /** `except` holds real paths in the project. Throws a `UserError` while the draft's conversation runs. */
    async plan(id: string, except?: string[]): Promise<DraftPlan> {
      const row = idleRow(id)
      return planOf(row, await summarise(row), except)
    },

    /** Writes a plan, or what the user has made of it, to the folder as one change, and tells the model. */
    async apply(id: string, application: Application): Promise<void> {
      const row = idleRow(id)
      const { applyDraft } = await import('./sync')
      await applyDraft(storage, placesOf(home, row), row.conversationId, application, append)
      db.release(() => markDraftUsed(db, id))
      // The change is written, so a failure to count what is left must not pass for a failure to apply.
      await summarise(row).catch(() => {})
    },

    /** Brings the folder's newer changes into the draft. With `marks`, conflicts are written into it for the agent to settle. */
    async update(id: string, marks = false): Promise<DraftUpdate> {
      const row = idleRow(id)
      const { updateDraft } = await import('./sync')
      const outcome = await updateDraft(storage, placesOf(home, row), row.conversationId, marks, append)
      await summarise(row)
      return outcome
    },

    /** Removes it with all that it holds, so the caller asks first. Its conversation goes on in a fresh draft. */
    async discard(id: string): Promise<void> {
      const row = findDraft(db, id)
      if (row) await remove(row)
    },

    /** Removes what a crash has left, and drafts that have had nothing to apply for a week. A failure leaves a draft in place. */
    async tidy(): Promise<void> {
      if (!attempt(() => existsSync(join(home, DRAFTS)))) return
      for (const row of listDrafts(db)) await clearIfIdle(row).catch(() => {})
      freeSpace()
    },

    async close(): Promise<void> {
      await Promise.all(removals)
    },
  }
}
