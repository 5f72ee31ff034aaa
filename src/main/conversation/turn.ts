// One turn from start to end: it claims the conversation, stores the message, runs the loop and gives the conversation back.
import { modeOf, type Attachment, type Conversation, type EntryBody, type Project } from '@shared/conversation'
import { kindOf } from '@shared/documents/parse'
import { messageOf, phraseOf, UserError } from '@shared/errors'
import { emptyEnd, type TurnEnd, type TurnEvent } from '@shared/events'
import { phrase, say, type Phrase } from '@shared/i18n'
import type { Effort } from '@shared/settings'
import { listOf, type Mode, type Todo } from '@shared/workflow'
import { runCompaction, runLoop } from '../agent/loop'
import { self } from '../base/process-identity'
import { openModel, providersOf } from '../models'
import type { Model } from '../models/model'
import { createAgent, createTurn, openWorkspace, reloadToolGroups } from '../runtime/agent'
import type { Person } from '../runtime/approval'
import { runHooks } from '../runtime/hooks'
import type { Services, Transcript, Workspace } from '../runtime/lifetimes'
import type { FlagSettings } from '../settings/load'
import { backUpIfDue } from '../store/backups'
import {
  createConversation,
  findConversation,
  idleConversation,
  insertTurn,
  setOwner,
  titleOf,
  updateConversation,
} from '../store/conversations'
import { branchBefore } from '../store/entries'
import { logEvent } from '../store/log'
import { staleWarnings } from '../workflow/documents'
import { realFolder } from '../workspace/projects'
import { changedFilesOf, delegatorFor, loopFor, openTranscript } from './agents'
import { appendBackground } from './background'
import { enterDraft, freshDraftReminders, leaveDraft } from './draft-turn'
import { closeOpenCalls, feedbackOnReplacing } from './history'
import { createVerifier } from './verifier'

export interface TurnRequest {
  /** A project starts a new conversation, which is stored only once the turn can start. */
  in: Conversation | Project
  /** The id of that new conversation, where a front end has had to name it beforehand. */
  newId?: string
  /** Without a text, the turn goes on from where the conversation stands, as after a failure. */
  text?: string
  attachments?: Attachment[]
  /** The message takes the place of this entry, on a new branch. */
  replaces?: number
  /** By default the conversation stays in its mode, and a new one starts in `code`. */
  mode?: Mode
  /** A model or an effort that is chosen here, or in `flags`, stays with the conversation. */
  model?: string
  effort?: Effort
  /** The conversation works in a draft from this turn on. */
  draft?: boolean
  /** These checks stay with the conversation, and run after a change. */
  checks?: string[]
  /** These checks run in this turn alone, even if nothing changes. */
  requiredChecks?: string[]
  /** These items take the place of the conversation's TODO list. */
  todos?: Todo[]
  /** Every question that does not require a person is answered with yes. */
  yes?: boolean
  flags?: FlagSettings
  maxSteps?: number
  /** The turn compacts the conversation, in place of asking for a reply. */
  compact?: boolean
}

/** What the conversation manager gives a turn. */
export interface TurnLink {
  /** If its reason is a `TimeoutError`, the turn has run out of time. */
  signal: AbortSignal
  /** Called once the conversation is claimed, before the first event. */
  connect(conversation: Conversation): {
    person?: Person
    emit(event: TurnEvent): void
    /** Gives what the user has sent since the last step. */
    takeQueued(): EntryBody[]
  }
  /** Warnings about the message itself. */
  warnings: Phrase[]
}

export interface StartedTurn {
  conversation: Conversation
  /** This never rejects: a failure is an event, and the reason of the end. */
  ended: Promise<TurnEnd>
}

interface Claim {
  conversation: Conversation
  turnId: number
  /** What has happened to the files on the branch that this turn leaves. */
  carried: EntryBody[]
}

type Choice = Pick<Conversation, 'model' | 'effort'>

/** Takes the conversation, new or stored, for this process. */
function claimConversation({ services }: Workspace, request: TurnRequest, choice: Choice): Claim {
  const { db } = services.storage
  const { in: place, replaces } = request
  return db.write(() => {
    const id = 'projectId' in place ? place.id : createConversation(db, place, titleOf(request), { id: request.newId })
    updateConversation(db, id, {
      ...choice,
      inDraft: request.draft || undefined,
      checks: request.checks,
      failed: false,
    })
    const conversation = idleConversation(db, id)
    const carried = replaces === undefined ? [] : feedbackOnReplacing(db, conversation, replaces)
    if (replaces !== undefined && !branchBefore(db, id, replaces)) throw new UserError('error.conversationGone')
    setOwner(db, id, self)
    return { conversation: { ...conversation, running: true }, turnId: insertTurn(db, id), carried }
  })
}

const todoFeedback = (todos: Todo[]): EntryBody => ({
  type: 'feedback',
  title: phrase('workflow.todos', { count: todos.length }),
  text: `Your TODO list is now:\n${listOf(todos)}\nRead the document first. Verify each item, then mark it with todo_update. When you stop, record where the work stands with update_progress.`,
  todos,
})

/** Throws a `UserError`, having stored nothing, if there is no model, no folder or no readable settings, or if the conversation is running. */
export async function startTurn(
  services: Services,
  request: TurnRequest,
  link: TurnLink,
): Promise<StartedTurn & { turn: number; model: Model }> {
  const { storage, checkpoints } = services
  const { db, home } = storage
  const { in: place, flags } = request
  realFolder(place.root)
  const stored = 'projectId' in place ? findConversation(db, place.id) : undefined
  const chosen = Object.entries({
    model: request.model ?? flags?.values?.model ?? stored?.model,
    reasoningEffort: request.effort ?? flags?.values?.reasoningEffort ?? stored?.effort,
  }).filter(([, value]) => value !== undefined)
  const values = { ...flags?.values, ...Object.fromEntries(chosen) }
  const project = { id: 'projectId' in place ? place.projectId : place.id, root: place.root }
  const workspace = openWorkspace(services, project, { ...flags, values })
  const { settings } = workspace.grants()
  if (stored?.model && stored.model === settings.model && !providersOf(settings).has(stored.model.split('/')[0] ?? ''))
    throw new UserError('models.chosenProviderGone', { model: stored.model })
  const model = await openModel(settings, home)
  // What a crashed command changed is journalled first, so that this turn stays the latest.
  await checkpoints.recover()
  const claim = claimConversation(workspace, request, {
    model: 'model' in values ? settings.model : undefined,
    effort: 'reasoningEffort' in values ? settings.reasoningEffort : undefined,
  })
  const ended = runAndRelease(workspace, claim, model, request, link)
  return { conversation: claim.conversation, turn: claim.turnId, model, ended }
}

const needsApproval = (path: string): boolean => kindOf(path) === 'design' || kindOf(path) === 'plan'

async function runAndRelease(
  folder: Workspace,
  claim: Claim,
  model: Model,
  request: TurnRequest,
  link: TurnLink,
): Promise<TurnEnd> {
  const { db, home } = folder.services.storage
  const { conversation, turnId } = claim
  const connection = link.connect(conversation)
  let proposal: string | null = null
  function emit(event: TurnEvent): void {
    if (event.type === 'entry' && event.entry.type === 'result')
      proposal = event.entry.written?.findLast(needsApproval) ?? proposal
    logEvent(home, event)
    connection.emit(event)
  }
  let end: TurnEnd
  let failed = true
  try {
    try {
      const { workspace, signal } = conversation.inDraft
        ? await enterDraft(folder, claim, link.signal, emit)
        : { workspace: folder, signal: link.signal }
      const { draft } = workspace
      emit({ type: 'turn_start', turn: turnId, draft: draft && { id: draft.id, path: draft.root } })
      const transcript = openTranscript(workspace, conversation.id, turnId, emit)
      end = await runTurn({ folder, workspace, signal, claim, model, request, link, connection, transcript })
      failed = end.reason !== 'done' && end.reason !== 'stopped'
      await backUpIfDue(db, home).catch((error: unknown) =>
        transcript.append({
          type: 'notice',
          level: 'warning',
          text: phrase('turn.noBackup', { cause: messageOf(error) }),
        }),
      )
    } finally {
      void folder.services.resources.endTurn(conversation.id)
      db.release(() => {
        updateConversation(db, conversation.id, { failed, proposal })
        setOwner(db, conversation.id, null)
      })
    }
  } catch (error) {
    // The loop reports its own failures, so this one is the database's, and the notice cannot be stored.
    const createdAt = Date.now()
    emit({
      type: 'entry',
      entry: { type: 'notice', level: 'error', text: phraseOf(error), id: -createdAt, turn: turnId, createdAt },
    })
    end = emptyEnd('error')
  }
  emit({ type: 'turn_end', ...end })
  return end
}

interface Run {
  /** The project's own folder. */
  folder: Workspace
  workspace: Workspace
  signal: AbortSignal
  claim: Claim
  model: Model
  request: TurnRequest
  link: TurnLink
  connection: ReturnType<TurnLink['connect']>
  transcript: Transcript
}

async function runTurn(run: Run): Promise<TurnEnd> {
  const { folder, workspace, signal, claim, model, request, link, connection, transcript } = run
  // A draft that is being made cannot be read yet, and will hold what the folder does.
  const readable = workspace.draft?.isNew ? folder : workspace
  const { storage, checkpoints } = workspace.services
  const { conversation, turnId } = claim
  const { entries, append } = transcript
  const { text, attachments, todos, mode = modeOf(entries) } = request
  const warn = (warning: Phrase): void => append({ type: 'notice', level: 'warning', text: warning })
  function appendFromUser(body: EntryBody): void {
    append(body)
    if (body.type !== 'user') return
    staleWarnings(storage, readable.root, body.text).forEach(append)
    if (body.attachments?.some(({ kind }) => kind === 'image') && !model.vision)
      warn(phrase('turn.noVision', { model: model.name }))
  }

  // The message is stored before extensions and servers load, so that a crash meanwhile does not lose it.
  closeOpenCalls(entries).forEach(append)
  if (mode !== modeOf(entries)) append({ type: 'mode', mode })
  await appendBackground(readable, conversation, transcript, model)
  freshDraftReminders(workspace, entries).forEach(append)
  if (text !== undefined) appendFromUser({ type: 'user', text, attachments })
  if (todos) append(todoFeedback(todos))
  claim.carried.forEach(append)
  link.warnings.forEach(warn)

  const { turn, warnings } = await createTurn(workspace, {
    id: turnId,
    conversation,
    transcript,
    signal,
    person: connection.person,
    yes: request.yes,
    maxSteps: request.maxSteps,
    modelName: model.name,
  })
  const shown = new Set(entries.map((entry) => entry.type === 'notice' && say(entry.text)))
  warnings.filter((warning) => !shown.has(say(warning))).forEach(warn)
  await model.load?.(transcript.emit, signal)
  const delegate = delegatorFor(turn, { mode, model, transcript })
  const agent = createAgent(turn, { mode, model, transcript, delegate })
  // A draft starts with a snapshot of its own.
  if (mode === 'code' && !request.compact && !workspace.draft)
    checkpoints.expectChanges(workspace.root, workspace.grants().settings)
  await reloadToolGroups(agent)

  function steer(): boolean {
    const queued = connection.takeQueued()
    queued.forEach(appendFromUser)
    // Once the user has spoken, a call that kept failing may be tried again.
    if (queued.length > 0) agent.guard.reset()
    return queued.length > 0
  }
  const { verify, conclude } = createVerifier(agent, request.requiredChecks)
  const loopEnd = await (request.compact ? runCompaction : runLoop)(loopFor(agent, model, { steer, verify }))

  await turn.recorder.close()
  checkpoints.tidy(workspace.grants().settings)
  closeOpenCalls(entries).forEach(append)
  if (loopEnd.notice) append(loopEnd.notice)
  if (!turn.signal.aborted && !request.compact) {
    const { reason, answer } = loopEnd
    await runHooks(agent, 'turnEnd', { reason, answer, changedFiles: changedFilesOf(workspace, [turnId]) })
  }
  // A hook may have changed files, so the draft and the checks are looked at last.
  const { notice, ...end } = await conclude(
    await leaveDraft(workspace, { ...loopEnd, notice: undefined }, transcript, link.signal),
  )
  if (notice) append(notice)
  return {
    ...end,
    usage: turn.budget.usage(),
    changedFiles: changedFilesOf(workspace, [turnId]),
    refusals: turn.refusals,
  }
}
