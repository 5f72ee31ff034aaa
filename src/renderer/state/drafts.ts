// What the user has written and the model does not have yet, by conversation. It outlives a restart and a crash.
import { create } from 'zustand'
import type { Attachment, Message } from '@shared/conversation'
import { withKey } from './record'
import { openShelf } from './shelf'

/** A copy of a message that waits in a running turn. `after` is the last entry that cannot be its delivery. */
export interface Steered {
  message: Message
  after: number
}

/** Stored apart, so that a keystroke does not write the images again. */
interface Parts {
  text: string
  attachments: Attachment[]
  steered: Steered[]
}
type Draft = Partial<Parts>

export const useDrafts = create<{ drafts: Record<string, Draft>; unsaved: boolean }>(() => ({
  drafts: {},
  unsaved: false,
}))

export const draftKey = (projectId?: number, conversationId?: string): string => conversationId ?? `new:${projectId}`

export const draftOf = (key: string): Parts => ({
  text: '',
  attachments: [],
  steered: [],
  ...useDrafts.getState().drafts[key],
})

const shelf = openShelf('drafts')
const markUnsaved = () => useDrafts.setState({ unsaved: true })

function show(key: string, change: Draft): void {
  const { drafts } = useDrafts.getState()
  const draft = { ...drafts[key], ...change }
  const isEmpty = Object.values(draft).every((part) => part.length === 0)
  useDrafts.setState({ drafts: withKey(drafts, key, isEmpty ? undefined : draft) })
}

export function changeDraft(key: string, change: Draft): void {
  show(key, change)
  shelf
    .write(Object.entries(change).map(([part, value]) => [[key, part], value.length > 0 ? value : undefined]))
    .catch(markUnsaved)
}

export const draftsLoaded: Promise<void> = shelf.readAll().then((records) => {
  // Only `changeDraft` writes to this shelf.
  for (const [[key, part], value] of records as [[string, keyof Parts], string & Attachment[] & Steered[]][]) {
    const early = draftOf(key)[part]
    if (early.length === 0) show(key, { [part]: value })
    else changeDraft(key, { [part]: typeof early === 'string' ? `${value} ${early}` : [...value, ...early] })
  }
}, markUnsaved)

export function appendToDraft(key: string, addition: string): void {
  const { text } = draftOf(key)
  changeDraft(key, { text: `${text}${/\S$/.test(text) ? ' ' : ''}${addition} ` })
}

/** Takes a stored message out of its draft. Whatever was added meanwhile moves to the conversation it went to. */
export function settleDraft(key: string, sent: Required<Message>, conversationId: string): void {
  const { text, attachments } = draftOf(key)
  changeDraft(key, { text: '', attachments: [] })
  const target = draftOf(conversationId)
  changeDraft(conversationId, {
    text: (text.startsWith(sent.text) ? text.slice(sent.text.length) : text) + target.text,
    attachments: [...attachments.filter((other) => !sent.attachments.includes(other)), ...target.attachments],
  })
}

const contentOf = (attachment: Attachment): string => (attachment.kind === 'text' ? attachment.text : attachment.base64)

/** The draft with `messages` before what it holds. What it holds already is not added twice. */
export function withReturned(key: string, messages: Message[]): Draft {
  const { text, attachments } = draftOf(key)
  const texts = messages.map((message) => message.text).filter((one) => !`\n\n${text}\n\n`.includes(`\n\n${one}\n\n`))
  const returned = messages
    .flatMap((message) => message.attachments ?? [])
    .filter((one) => !attachments.some((other) => other.name === one.name && contentOf(other) === contentOf(one)))
  return { text: [...texts, text].filter(Boolean).join('\n\n'), attachments: [...returned, ...attachments] }
}
