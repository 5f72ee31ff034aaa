// The window's copy of what the main process holds. Only pushes change it, so a reload rebuilds all of it.
import { create } from 'zustand'
import type { Phrase } from '@shared/i18n'
import type { Channel, Input, Notice, Overview, Push, Transcript } from '@shared/ipc'
import { advance, type LiveEvent } from '@shared/live'
import { receiveOutput, receiveSessions } from './commands'
import { appendToDraft, draftKey } from './drafts'
import { closePanels, showReview } from './layout'

interface AppState {
  overview?: Overview
  transcript?: Transcript
  notices: Notice[]
  /** Why the core did not open. */
  failure?: Phrase
}

export const useApp = create<AppState>(() => ({ notices: [] }))

export const useQuestion = () => useApp((state) => state.transcript?.live?.questions[0])

export async function connect(): Promise<void> {
  const outcome = await window.outrigger.request('window.ready', undefined)
  useApp.setState({ failure: outcome.ok ? undefined : outcome.error })
}

/** For requests whose effect comes back as a push. A failure becomes a notice. */
export function act<C extends Channel>(channel: C, input: Input<C>): void {
  void window.outrigger.request(channel, input).then((outcome) => {
    if (!outcome.ok) notify({ level: 'error', text: outcome.error })
  })
}

export function notify(notice: Notice): void {
  const differs = (other: Notice) => JSON.stringify(other) !== JSON.stringify(notice)
  useApp.setState(({ notices }) => ({ notices: [...notices.filter(differs), notice] }))
}

export function dismiss(notice: Notice): void {
  useApp.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }))
}

/** An error about one folder is stale once another has opened. */
function leaveProject(): void {
  closePanels()
  useApp.setState(({ notices }) => ({ notices: notices.filter(({ level }) => level !== 'error') }))
}

function withEvent(transcript: Transcript, event: LiveEvent): Transcript {
  const { entries } = transcript
  const isNew = event.type === 'entry' && !entries.some((entry) => entry.id === event.entry.id)
  return { ...transcript, entries: isNew ? [...entries, event.entry] : entries, live: advance(transcript.live, event) }
}

export function receive(push: Push): void {
  const { overview, transcript } = useApp.getState()
  switch (push.type) {
    case 'view':
      if (push.overview.project?.id !== overview?.project?.id) leaveProject()
      else if (push.transcript?.conversationId !== transcript?.conversationId) closePanels()
      return useApp.setState({ overview: push.overview, transcript: push.transcript })
    case 'overview':
      return useApp.setState({ overview: push.overview })
    case 'turn':
      if (push.conversationId !== transcript?.conversationId) return
      if (push.event.type === 'questions' && push.event.questions[0]?.question.kind === 'review') showReview()
      return useApp.setState({ transcript: withEvent(transcript, push.event) })
    case 'notice':
      return notify(push.notice)
    case 'commands':
      return receiveSessions(push.sessions)
    case 'output':
      return receiveOutput(push.screenId, push.bytes)
    case 'compose':
      return appendToDraft(draftKey(overview?.project?.id, transcript?.conversationId), push.text)
  }
}
