// What the user has typed and not sent, by conversation. It outlives a reload and a restart.
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export const useDrafts = create<{ drafts: Record<string, string> }>()(
  persist(() => ({ drafts: {} }), { name: 'drafts' }),
)

export const draftKey = (projectId?: number, conversationId?: string): string => conversationId ?? `new:${projectId}`

const draftOf = (key: string): string => useDrafts.getState().drafts[key] ?? ''

export function setDraft(key: string, text: string): void {
  useDrafts.setState(({ drafts }) => ({
    drafts: Object.fromEntries(Object.entries({ ...drafts, [key]: text }).filter(([, draft]) => draft !== '')),
  }))
}

export function appendToDraft(key: string, text: string): void {
  const draft = draftOf(key)
  setDraft(key, `${draft}${/\S$/.test(draft) ? ' ' : ''}${text} `)
}

/** Takes a stored message out of its draft. Whatever was typed meanwhile moves to the conversation it went to. */
export function settleDraft(key: string, sent: string, conversationId: string): void {
  const draft = draftOf(key)
  const rest = draft.startsWith(sent) ? draft.slice(sent.length) : draft
  setDraft(key, '')
  setDraft(conversationId, rest + draftOf(conversationId))
}
