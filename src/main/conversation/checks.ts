// What a front end asks about a conversation's checks between turns: their verdict on what would be kept, or a new run.
import type { CheckRun, Verdict } from '@shared/checks'
import type { Conversation } from '@shared/conversation'
import { UserError } from '@shared/errors'
import { checkRunsOf, verdictOn, type Content } from '../changes/checks/verdict'
import type { DraftPlan } from '../changes/draft/plan'
import type { Undo } from '../changes/undo'
import type { Services } from '../runtime/lifetimes'
import type { FlagSettings } from '../settings/load'
import { findConversation } from '../store/conversations'
import { readEntries } from '../store/entries'
import { findDraft } from '../store/drafts'
import { placesOf } from '../workspace/draft-places'
import { settingsFor } from '../workspace/grants'
import type { ConversationManager, Observer } from './manager'
import type { StartedTurn } from './turn'

export type Checks = ReturnType<typeof createChecks>

interface RunOptions extends Observer {
  flags?: FlagSettings
}

export function createChecks({ storage, checkpoints, drafts }: Services, turns: ConversationManager, undo: Undo) {
  const { db, home } = storage

  function conversationWith(id: string): Conversation {
    const stored = findConversation(db, id)
    if (!stored) throw new UserError('error.conversationGone')
    return stored
  }

  /** For changes at paths under `root`, which is the project or its counterpart in the draft. */
  function checkedFolderFor({ draftId }: Conversation, root: string): string {
    const row = findDraft(db, draftId ?? '')
    const places = row && placesOf(home, row)
    return !places ? root : root === places.root ? places.top : places.projectTop
  }

  /** The checks that hold now. One that a run took from settings which have since lost trust, or lost the check, does not. */
  function chosenChecks({ root, checks }: Conversation, run?: CheckRun, flags?: FlagSettings): string[] {
    return [...new Set([...settingsFor(storage, root, flags).settings.checks, ...checks, ...(run?.fromFlags ?? [])])]
  }

  /** The folder with what the review would write as it is decided now, or without one with all of the draft. */
  async function keptContent(conversation: Conversation, reviewId?: string): Promise<Content> {
    const draft = drafts.find(conversation.draftId)
    const { root, changes } =
      reviewId !== undefined
        ? await turns.reviews.changesOf(reviewId)
        : draft
          ? await drafts.plan(draft.id)
          : { root: conversation.root, changes: [] }
    return { folder: checkedFolderFor(conversation, root), changes }
  }

  return {
    /** Undefined until a check has run in the conversation. It scans the folder, so ask only when something may have changed. */
    async verdict(conversationId: string, reviewId?: string): Promise<Verdict | undefined> {
      const conversation = conversationWith(conversationId)
      const draft = drafts.find(conversation.draftId)
      if (draft && reviewId === undefined) return draft.isMaking ? undefined : (await drafts.refresh(draft.id)).verdict
      const { settings } = settingsFor(storage, conversation.root)
      return verdictOn({ db, checkpoints, settings }, conversationId, () => keptContent(conversation, reviewId))
    },

    findRun: (conversationId: string, entryId: number) =>
      checkRunsOf(db, conversationId).find(({ id }) => id === entryId),

    /** As `verdict`, for a plan that leaves part of a draft out. */
    verdictOnPlan({ conversationId, root, changes }: DraftPlan): Promise<Verdict | undefined> {
      const content = { folder: checkedFolderFor(conversationWith(conversationId), root), changes }
      return verdictOn({ db, checkpoints, settings: settingsFor(storage, root).settings }, conversationId, () =>
        Promise.resolve(content),
      )
    },

    /** Runs the conversation's checks, and those that flags gave its latest verdict, on what would be kept. Nothing is applied. */
    async run(
      conversationId: string,
      { reviewId, ...options }: RunOptions & { reviewId?: string } = {},
    ): Promise<StartedTurn> {
      const conversation = conversationWith(conversationId)
      const latest = checkRunsOf(db, conversationId).at(-1)
      const checks = chosenChecks(conversation, latest, options.flags)
      if (checks.length === 0) throw new UserError('checks.none')
      const content = await keptContent(conversation, reviewId)
      return turns.recheck({
        conversationId,
        subject: 'kept',
        checks,
        content,
        changedTests: latest?.changedTests ?? [],
        fromFlags: latest?.fromFlags,
        ...options,
      })
    },

    /** Runs the checks that failed in that entry on a copy of the state before the model's last turn up to it. */
    async runBefore(conversationId: string, entryId: number, options: RunOptions = {}): Promise<StartedTurn> {
      const conversation = conversationWith(conversationId)
      const run = checkRunsOf(db, conversationId).find(({ id }) => id === entryId)
      const checks = chosenChecks(conversation, run, options.flags).filter((chosen) =>
        run?.results.some(({ command, passed }) => command === chosen && !passed),
      )
      if (checks.length === 0) throw new UserError('checks.none')
      const reply = readEntries(db, conversationId, { upTo: entryId }).findLast(({ type }) => type === 'reply')
      const plan = await undo.planRewind(conversationId, reply?.id ?? entryId)
      const root = plan?.root ?? drafts.find(conversation.draftId)?.path ?? conversation.root
      const content = { folder: checkedFolderFor(conversation, root), changes: plan?.changes ?? [] }
      return turns.recheck({ conversationId, subject: 'before', checks, content, changedTests: [], ...options })
    },
  }
}
