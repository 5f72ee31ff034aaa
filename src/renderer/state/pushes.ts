// Puts each push into the store that it belongs to.
import type { Push } from '@shared/ipc'
import { innermost, type LiveEvent } from '@shared/live'
import { notify, useApp } from './app'
import { receiveOutput, receiveSessions } from './commands'
import { appendToDraft, draftKey } from './drafts'
import { closePanels } from './layout'
import { noticeStored } from './stored'
import { withEarlier, withEvent } from './transcript'
import { receiveUndoProgress } from './undo'

/** An error about one folder is stale once another has opened. */
function leaveProject(): void {
  closePanels()
  useApp.setState(({ notices }) => ({ notices: notices.filter(({ level }) => level !== 'error') }))
}

/** Deltas come faster than frames, and are drawn once a frame. */
const deltas: LiveEvent[] = []

function flushDeltas(): void {
  const { transcript } = useApp.getState()
  const events = deltas.splice(0)
  if (transcript && events.length > 0) useApp.setState({ transcript: events.reduce(withEvent, transcript) })
}

export function receive(push: Push): void {
  if (push.type === 'turn' && push.conversationId !== useApp.getState().transcript?.conversationId) return
  if (push.type === 'turn' && 'delta' in innermost(push.event)) {
    if (deltas.push(push.event) === 1) requestAnimationFrame(flushDeltas)
    return
  }
  if (push.type === 'turn' || push.type === 'view') flushDeltas()

  const { overview, transcript } = useApp.getState()
  switch (push.type) {
    case 'view':
      if (push.overview.project?.id !== overview?.project?.id) leaveProject()
      else if (push.transcript?.conversationId !== transcript?.conversationId) closePanels()
      return useApp.setState({ overview: push.overview, transcript: withEarlier(push.transcript, transcript) })
    case 'overview':
      return useApp.setState({ overview: push.overview })
    case 'turn':
      return useApp.setState({ transcript: transcript && withEvent(transcript, push.event) })
    case 'changedTurns':
      if (push.conversationId !== transcript?.conversationId) return
      return useApp.setState({ transcript: { ...transcript, changedTurns: push.changedTurns } })
    case 'undoProgress':
      return receiveUndoProgress(push.conversationId, push.progress)
    case 'notice':
      return notify(push.notice)
    case 'stored':
      return noticeStored()
    case 'download':
      return useApp.setState({ download: push.download })
    case 'commands':
      return receiveSessions(push.sessions)
    case 'output':
      return receiveOutput(push.screenId, push.bytes)
    case 'compose':
      return appendToDraft(draftKey(overview?.project?.id, transcript?.conversationId), push.text)
  }
}
