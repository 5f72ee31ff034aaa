// Claims a conversation for a turn, stores what the turn says, and gives the conversation back.
import { messageOf, phraseOf, UserError } from '@shared/errors'
import type { TurnEnd, TurnEvent } from '@shared/events'
import { phrase } from '@shared/i18n'
import { NO_USAGE } from '@shared/usage'
import { openModel } from '../models'
import { backUpIfDue } from '../store/backups'
import { createConversation, createTurn, findConversation, setOwner } from '../store/conversations'
import { branchBefore } from '../store/entries'
import { self } from '../base/process-identity'
import type { Storage } from '../workspace/storage'
import { openLog } from './agent'
import type { StartedTurn, TurnRequest } from '../app/core'
import type { Services } from './crew'
import { feedbackAfter, idleConversation, titleOf } from './history'
import { logEvent } from '../store/log'
import { play, type Play } from './play'
import { realFolder } from '../workspace/projects'
import { acceptingEdits, followGrants } from '../workspace/grants'

/** Takes the conversation, new or stored, for this process. */
function claim({ db }: Storage, request: TurnRequest): Pick<Play, 'conversation' | 'turn' | 'carried'> {
  const { in: place, replaces } = request
  return db.write(() => {
    const id = 'projectId' in place ? place.id : createConversation(db, place, titleOf(request), { id: request.newId })
    const conversation = idleConversation(db, id)
    const carried = replaces === undefined ? [] : feedbackAfter(db, id, replaces)
    if (replaces !== undefined && !branchBefore(db, id, replaces)) throw new UserError('error.conversationGone')
    setOwner(db, id, self)
    return { conversation: { ...conversation, running: true }, turn: createTurn(db, id), carried }
  })
}

async function runTurn(scene: Play, request: TurnRequest): Promise<TurnEnd> {
  const {
    storage: { db, home },
    conversation,
    turn,
  } = scene
  const emit = (event: TurnEvent): void => {
    logEvent(home, event)
    request.onEvent(event, conversation)
  }
  let end: TurnEnd
  try {
    emit({ type: 'turn_start', turn })
    const log = openLog(scene, conversation.id, emit)
    try {
      end = await play(scene, request, log)
      await backUpIfDue(db, home).catch((error: unknown) =>
        log.append({ type: 'notice', level: 'warning', text: phrase('turn.noBackup', { cause: messageOf(error) }) }),
      )
    } finally {
      db.release(() => setOwner(db, conversation.id, null))
    }
  } catch (error) {
    // The loop reports its own failures, so this is the database, and the notice cannot be stored.
    const createdAt = Date.now()
    emit({
      type: 'entry',
      entry: { type: 'notice', level: 'error', text: phraseOf(error), id: -createdAt, turn, createdAt },
    })
    end = { reason: 'error', answer: '', changedFiles: [], refusals: [], usage: NO_USAGE }
  }
  emit({ type: 'turn_end', ...end })
  return end
}

export async function startTurn(services: Services, request: TurnRequest): Promise<StartedTurn> {
  const { storage } = services
  realFolder(request.in.root)
  const grants = followGrants(storage, request.in.root, request.flags)
  const model = await openModel(grants().settings, storage.home)
  // What a crashed command changed is journalled first, so that this turn stays the latest.
  await services.checkpoints.recover()
  const claimed = claim(storage, request)
  const acceptsEdits = (): boolean => findConversation(storage.db, claimed.conversation.id)?.acceptsEdits === 1
  return {
    conversation: claimed.conversation,
    ended: runTurn(
      { ...services, grants: () => (acceptsEdits() ? acceptingEdits(grants()) : grants()), model, ...claimed },
      request,
    ),
  }
}
