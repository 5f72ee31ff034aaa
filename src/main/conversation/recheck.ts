// Runs checks because the user asked: on what would be kept, or on the state before a turn. It is a turn without a model.
import { join } from 'node:path'
import { statusesOf, type CheckRun } from '@shared/checks'
import type { Conversation } from '@shared/conversation'
import { attempt, phraseOf } from '@shared/errors'
import { emptyEnd, type TurnEnd } from '@shared/events'
import { phrase, type Phrase } from '@shared/i18n'
import { self } from '../base/process-identity'
import { replaceDraftOnly } from '../changes/checks/draft-only'
import type { Content } from '../changes/checks/verdict'
import { withScratchCopy } from '../changes/draft/scratch'
import { checkedFolderOf, createTurn, openWorkspace, workspaceInDraft } from '../runtime/agent'
import { runChecks, type CheckOutcome } from '../runtime/checks'
import type { Services, Transcript, Workspace } from '../runtime/lifetimes'
import type { FlagSettings } from '../settings/load'
import { idleConversation, insertTurn, setOwner, updateConversation } from '../store/conversations'
import { findDraft } from '../store/drafts'
import { intoDraft, placesOf, type DraftPlaces } from '../workspace/draft-places'
import { listPaths } from '../workspace/paths'
import { openTranscript } from './agents'
import type { StartedTurn, TurnLink } from './turn'

export interface Recheck extends Required<Pick<CheckRun, 'subject' | 'changedTests'>>, Pick<CheckRun, 'fromFlags'> {
  conversationId: string
  checks: string[]
  content: Content
  flags?: FlagSettings
}

const inCopy = (folder: Workspace, places: DraftPlaces): Workspace =>
  workspaceInDraft(folder, { ...places, isNew: false, ready: Promise.resolve([]) })

interface Run {
  folder: Workspace
  /** Where the conversation works: `folder`, or its draft. */
  own: Workspace
  conversation: Conversation
  turnId: number
  transcript: Transcript
  signal: AbortSignal
}

interface Checked extends Pick<CheckRun, 'results' | 'digest' | 'draftOnly'> {
  /** Why the results are not about the content that was asked for, if they are not. */
  staleness?: Phrase
}

async function checkContent(run: Run, { checks, content, subject }: Recheck): Promise<Checked> {
  const { folder, own, conversation, turnId, transcript, signal } = run
  const { checkpoints, storage, drafts } = folder.services
  const { settings } = folder.grants()
  const onStatus = (text?: Phrase): void => transcript.emit({ type: 'status', text })
  async function checkIn(workspace: Workspace, records: boolean): Promise<CheckOutcome> {
    const { turn } = await createTurn(workspace, { id: turnId, conversation, transcript, signal })
    return runChecks(turn, checks, { records, onStatus }).finally(() => turn.recorder.close())
  }

  const wanted = (await checkpoints.fingerprint(content.folder, settings, content.changes))?.digest
  const digestOfOwn = async () => (await checkpoints.fingerprint(checkedFolderOf(own), settings))?.digest
  const isPresent =
    wanted === undefined
      ? content.folder === checkedFolderOf(own) && content.changes.length === 0
      : wanted === (await digestOfOwn())
  const inDraft = own.draft ? await drafts.draftOnly(own.draft.id) : {}
  // The folder lacks those files, so checks of the folder run without them.
  const [draftOnly, lacking] = content.folder === own.draft?.projectTop ? [{}, inDraft] : [inDraft, {}]
  if (isPresent && subject === 'kept' && Object.keys(lacking).length === 0) {
    const { results, digest } = await checkIn(own, true)
    return {
      results,
      digest,
      draftOnly,
      staleness: digest === (await digestOfOwn()) ? undefined : phrase('checks.overtaken'),
    }
  }

  const onProgress = (): void => onStatus(phrase('checks.copying'))
  const request = { home: storage.home, projectRoot: folder.root, draft: own.draft, signal, onProgress }
  return withScratchCopy(request, async (places) => {
    const counterpart = own.draft ? places.top : intoDraft(places, content.folder)
    try {
      replaceDraftOnly(places, lacking)
      await checkpoints.conformCopy(counterpart, content, settings)
      const names = new Set(await checkpoints.sourceNames(places.top, settings))
      const { results, digest, settled } = await checkIn(inCopy(folder, places), false)
      // What a check adds or writes anew each time is its product. What it mends, as a formatter does, would not be kept.
      const mended = settled.filter((name) => names.has(name)).map((name) => join(places.top, name))
      if (mended.length === 0 || subject === 'before') return { results, digest: wanted, draftOnly }
      return {
        results,
        digest,
        draftOnly,
        staleness: phrase('checks.changedCopy', { paths: listPaths(places.top, mended) }),
      }
    } finally {
      for (const root of new Set([counterpart, places.top])) checkpoints.forget(root)
    }
  })
}

/** Throws a `UserError`, having stored nothing, if the conversation is running. */
export function startRecheck(services: Services, recheck: Recheck, link: TurnLink): StartedTurn {
  const { db, home } = services.storage
  const { conversationId, subject, changedTests, fromFlags, flags } = recheck
  const { projectId, root, draftId } = idleConversation(db, conversationId)
  const folder = openWorkspace(services, { id: projectId, root }, flags)
  const draft = findDraft(db, draftId ?? '')
  const own = draft ? inCopy(folder, placesOf(home, draft)) : folder
  const { conversation, turnId } = db.write(() => {
    const idle = idleConversation(db, conversationId)
    setOwner(db, conversationId, self)
    return { conversation: { ...idle, running: true }, turnId: insertTurn(db, conversationId, own.draft?.root) }
  })
  const { emit } = link.connect(conversation)
  const { signal } = link

  async function run(): Promise<TurnEnd> {
    emit({ type: 'turn_start', turn: turnId })
    const transcript = openTranscript(own, conversationId, turnId, emit)
    try {
      const { staleness, ...found } = await checkContent(
        { folder, own, conversation, turnId, transcript, signal },
        recheck,
      )
      const checked: CheckRun = { type: 'checks', ...found, changedTests, fromFlags, subject }
      transcript.append(checked)
      if (staleness) transcript.append({ type: 'notice', level: 'error', text: staleness, failed: 'checks' })
      if (draft) await services.drafts.refresh(draft.id)
      const reason = !staleness && checked.results.every(({ passed }) => passed) ? 'done' : 'check_failed'
      if (subject === 'kept') updateConversation(db, conversationId, { failed: reason !== 'done' })
      return { ...emptyEnd(reason), checks: statusesOf(checked, !staleness), changedTests }
    } catch (error) {
      const { aborted } = signal
      // On a full disk the notice cannot be stored either, and the end must still come.
      attempt(() =>
        transcript.append({
          type: 'notice',
          level: aborted ? 'info' : 'error',
          text: aborted ? phrase('turn.stopped') : phraseOf(error),
          failed: aborted ? undefined : 'checks',
        }),
      )
      return emptyEnd(aborted ? 'stopped' : 'error')
    } finally {
      db.release(() => setOwner(db, conversationId, null))
    }
  }
  const ended = run().then((end) => {
    emit({ type: 'turn_end', ...end })
    return end
  })
  return { conversation, ended }
}
