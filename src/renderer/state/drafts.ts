// What the user has written and the model does not have yet, by conversation. It outlives a restart and a crash.
import { create } from 'zustand'
import type { Unsent } from '@shared/channels/composer'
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

export const draftKey = (projectId?: number, conversationId?: string): string => conversationId ?? `new-${projectId}`

export const draftOf = (key: string): Parts => ({
  text: '',
  attachments: [],
  steered: [],
  ...useDrafts.getState().drafts[key],
})

const markUnsaved = () => useDrafts.setState({ unsaved: true })

function show(key: string, change: Draft): void {
  const { drafts } = useDrafts.getState()
  const draft = { ...drafts[key], ...change }
  const isEmpty = Object.values(draft).every((part) => part.length === 0)
  useDrafts.setState({ drafts: withKey(drafts, key, isEmpty ? undefined : draft) })
}

async function keep(unsent: Unsent): Promise<boolean> {
  const { ok } = await window.outrigger.request('composer.keep', unsent)
  if (!ok) markUnsaved()
  return ok
}

export function changeDraft(key: string, change: Draft): void {
  show(key, change)
  for (const [part, value] of Object.entries(change)) void keep({ key, part: part as keyof Parts, value })
}

/** An upgrade step: the first releases kept drafts in IndexedDB, where a deleted one stays readable. */
async function moveFromShelf(stored: Unsent[]): Promise<void> {
  if (!(await indexedDB.databases()).some(({ name }) => name === 'drafts')) return
  const shelf = openShelf('drafts')
  const records = (await shelf.readAll()) as [[string, keyof Parts], Unsent['value']][]
  const moved = records.map(([[key, part], value]) => ({ key: key.replace(':', '-'), part, value }))
  // An interrupted move has stored some already. The rest joins whatever has been typed since.
  const isStored = ({ key, part, value }: Unsent): boolean =>
    stored.some((it) => it.key === key && it.part === part && JSON.stringify(it.value) === JSON.stringify(value))
  const missing = moved.filter((unsent) => !isStored(unsent))
  restore(missing)
  const kept = await Promise.all(missing.map(({ key, part }) => keep({ key, part, value: draftOf(key)[part] })))
  if (kept.every(Boolean)) await shelf.remove()
}

async function loadDrafts(): Promise<void> {
  // Asked for first, before any typing can take the place of what is stored.
  const stored = await window.outrigger.request('composer.unsent', {})
  if (!stored.ok) return markUnsaved()
  restore(stored.value)
  await moveFromShelf(stored.value).catch(markUnsaved)
}

function restore(stored: Unsent[]): void {
  // Only `keep` writes these, so each value has the type of its part.
  for (const { key, part, value } of stored as (Unsent & { value: string & Attachment[] & Steered[] })[]) {
    const early = draftOf(key)[part]
    if (early.length === 0) show(key, { [part]: value })
    else changeDraft(key, { [part]: typeof early === 'string' ? `${value} ${early}` : [...value, ...early] })
  }
}

export const draftsLoaded: Promise<void> = loadDrafts()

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
