// The window's copy of what the main process holds. A reload rebuilds it from the next push.
import { create } from 'zustand'
import type { Download } from '@shared/channels/models'
import type { Phrase } from '@shared/i18n'
import type { Channel, Input, Notice, Outcome, Overview, Reply, Transcript } from '@shared/ipc'

interface AppState {
  overview?: Overview
  transcript?: Transcript
  notices: Notice[]
  download?: Download
  /** Why the core did not open. */
  failure?: Phrase
}

export const useApp = create<AppState>(() => ({ notices: [] }))

export const openConversationIn = ({ overview, transcript }: AppState) =>
  overview?.conversations.find(({ id }) => id === transcript?.conversationId)

export const approvalIn = (transcript?: Transcript) =>
  transcript?.live?.questions.find(({ question }) => question.kind === 'approval')

export const useApproval = () => useApp(({ transcript }) => approvalIn(transcript))

export async function connect(): Promise<void> {
  const outcome = await window.outrigger.request('window.ready', undefined)
  useApp.setState({ failure: outcome.ok ? undefined : outcome.error })
}

/** Sends a request, and shows its failure as a notice. */
export async function request<C extends Channel>(channel: C, input: Input<C>): Promise<Outcome<Reply<C>>> {
  const outcome = await window.outrigger.request(channel, input)
  if (!outcome.ok) notify({ level: 'error', text: outcome.error })
  return outcome
}

/** Sends a request whose effect comes back as a push. */
export const act = <C extends Channel>(channel: C, input: Input<C>): void => void request(channel, input)

export function notify(notice: Notice): void {
  const differs = (other: Notice) => JSON.stringify(other) !== JSON.stringify(notice)
  useApp.setState(({ notices }) => ({ notices: [...notices.filter(differs), notice] }))
}

export function dismiss(notice: Notice): void {
  useApp.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }))
}
