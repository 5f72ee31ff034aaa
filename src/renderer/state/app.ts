// The window's copy of what the main process holds. Only pushes change it, so a reload rebuilds all of it.
import { create } from 'zustand'
import type { Download } from '@shared/channels/models'
import type { Phrase } from '@shared/i18n'
import type { Channel, Input, Notice, Outcome, Overview, Push, Reply, Transcript } from '@shared/ipc'
import { advance, innermost, type LiveEvent } from '@shared/live'
import { addUsage, NO_USAGE } from '@shared/usage'
import { todosIn } from '@shared/workflow'
import { receiveOutput, receiveSessions } from './commands'
import { appendToDraft, draftKey } from './drafts'
import { closePanels } from './layout'
import { noticeStored } from './stored'

interface AppState {
  overview?: Overview
  transcript?: Transcript
  notices: Notice[]
  download?: Download
  /** Why the core did not open. */
  failure?: Phrase
}

export const useApp = create<AppState>(() => ({ notices: [] }))

export const useApproval = () =>
  useApp((state) => state.transcript?.live?.questions.find(({ question }) => question.kind === 'approval'))

export async function connect(): Promise<void> {
  const outcome = await window.outrigger.request('window.ready', undefined)
  useApp.setState({ failure: outcome.ok ? undefined : outcome.error })
}

/** A failure also becomes a notice. */
export async function request<C extends Channel>(channel: C, input: Input<C>): Promise<Outcome<Reply<C>>> {
  const outcome = await window.outrigger.request(channel, input)
  if (!outcome.ok) notify({ level: 'error', text: outcome.error })
  return outcome
}

/** For requests whose effect comes back as a push. */
export const act = <C extends Channel>(channel: C, input: Input<C>): void => void request(channel, input)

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
  const { entries, changedTurns } = transcript
  const next = { ...transcript, live: advance(transcript.live, event) }
  if (event.type === 'entry') {
    const { entry } = event
    if (entries.some(({ id }) => id === entry.id)) return next
    next.entries = [...entries, entry]
    next.todos = todosIn(entry) ?? next.todos
    if (entry.type === 'mode') next.mode = entry.mode
  }
  const turn = next.entries.at(-1)?.turn
  // What a sub-agent uses belongs to the turn that runs it.
  const inner = innermost(event)
  if (inner.type === 'entry' && 'usage' in inner.entry && inner.entry.usage && turn !== undefined)
    next.usage = { ...next.usage, [turn]: addUsage(next.usage[turn] ?? NO_USAGE, inner.entry.usage) }
  if (event.type === 'turn_end' && event.changedFiles.length > 0 && turn !== undefined) {
    next.changedTurns = [...changedTurns, turn]
  }
  return next
}

/** A snapshot holds only the latest entries. The earlier ones that lead up to it stay, and so does the reader's place. */
function withEarlier(next: Transcript | undefined, shown: Transcript | undefined): Transcript | undefined {
  if (!next?.hasEarlier || next.conversationId !== shown?.conversationId) return next
  const overlap = shown.entries.findIndex(({ id }) => id === next.entries[0]?.id)
  if (overlap < 0) return next
  return { ...next, entries: [...shown.entries.slice(0, overlap), ...next.entries], hasEarlier: shown.hasEarlier }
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
