// One prompt of a session is one turn.
import type { ContentBlock, StopReason } from '@agentclientprotocol/sdk'
import type { PromptResponse } from '@agentclientprotocol/sdk/unstable'
import type { Conversation, Project } from '@shared/conversation'
import { UserError } from '@shared/errors'
import type { TurnEndReason } from '@shared/events'
import { say, type Phrase } from '@shared/i18n'
import type { Mode } from '@shared/workflow'
import type { Core } from '../../app/core'
import type { FlagSettings } from '../../settings/load'
import { answerQuestions } from '../answer-questions'
import { askInEditor, type Connection } from './ask'
import { messageOf } from './input'
import { createUpdates } from './updates'
import { tokensOf } from './usage'

export interface Session {
  id: string
  /** The editor's folder, as it names it. */
  cwd: string
  /** A project until the first turn has started. */
  place: Project | Conversation
  flags: FlagSettings
  mode: Mode
  /** The model that was chosen in the editor, until a turn has stored it with the conversation. */
  model?: string
  /** The ids of the models that each provider has listed. */
  listed: Map<string, string[]>
  turn?: { stop: AbortController; startedAt: number; ended: Promise<unknown> }
}

const STOP_REASONS: Record<Exclude<TurnEndReason, 'error'>, StopReason> = {
  done: 'end_turn',
  check_failed: 'end_turn',
  stopped: 'cancelled',
  max_steps: 'max_turn_requests',
  max_cost: 'max_turn_requests',
  timeout: 'max_turn_requests',
}

/** The flags serve every session of the editor, so they give way to a conversation's own choice. */
export const modelChosenFor = (core: Core, { id, model }: Session): string | undefined =>
  model ?? core.conversation(id)?.model

export async function runPrompt(
  core: Core,
  editor: Connection,
  session: Session,
  blocks: ContentBlock[],
  signal: AbortSignal,
): Promise<PromptResponse> {
  const { id, place, flags, mode } = session
  const isNew = !('projectId' in place)
  const message = await messageOf(place.root, blocks)
  const updates = createUpdates(core, editor.client, id, place.root)
  const model = modelChosenFor(core, session)
  let failure: Phrase = ''
  const answer = answerQuestions(core.turns, askInEditor(core, editor, { sessionId: id, root: place.root, updates }))
  const { conversation, ended } = await core.turns.start({
    ...message,
    in: place,
    newId: id,
    flags,
    model,
    mode,
    signal,
    answers: 'questions',
    onEvent(event) {
      if (event.type === 'questions' || event.type === 'queued') return answer(event)
      // The editor shows a failure as the prompt's error.
      if (event.type === 'entry' && event.entry.type === 'notice' && event.entry.level === 'error')
        failure = event.entry.text
      else updates.onEvent(event)
    },
  })
  session.place = conversation
  if (session.model === model) delete session.model
  if (isNew) {
    updates.send({ sessionUpdate: 'session_info_update', title: conversation.title })
  }
  const { reason, usage } = await ended
  if (failure && reason !== 'error') updates.notice(failure)
  updates.reportUsage()
  await updates.sent()
  if (signal.aborted) return { stopReason: 'cancelled', usage: tokensOf(usage) }
  if (reason === 'error') throw new UserError('error.verbatim', { text: say(failure) })
  return { stopReason: STOP_REASONS[reason], usage: tokensOf(usage) }
}
