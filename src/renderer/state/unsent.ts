// What the user has written and the model does not have yet, by conversation. It outlives a restart and a crash.
import { createStore, entries } from 'idb-keyval'
import { create } from 'zustand'
import type { Unsent } from '@shared/channels/composer'
import type { Attachment, Message } from '@shared/conversation'
import { withKey } from './unsaved'

/** A copy of a message that waits in a running turn. `after` is the last entry that cannot be its delivery. */
export interface Steered {
  message: Message
  after: number
}

/** Each part is stored on its own, so that a keystroke does not write the images again. */
interface UnsentMessage {
  text: string
  attachments: Attachment[]
  steered: Steered[]
}

export const useUnsent = create<{ byKey: Record<string, Partial<UnsentMessage>>; unsaved: boolean }>(() => ({
  byKey: {},
  unsaved: false,
}))

export const unsentKey = (projectId?: number, conversationId?: string): string => conversationId ?? `new-${projectId}`

export const getUnsent = (key: string): UnsentMessage => ({
  text: '',
  attachments: [],
  steered: [],
  ...useUnsent.getState().byKey[key],
})

const markUnsaved = () => useUnsent.setState({ unsaved: true })

function setInMemory(key: string, change: Partial<UnsentMessage>): void {
  const { byKey } = useUnsent.getState()
  const message = { ...byKey[key], ...change }
  const isEmpty = Object.values(message).every((part) => part.length === 0)
  useUnsent.setState({ byKey: withKey(byKey, key, isEmpty ? undefined : message) })
}

async function save(unsent: Unsent): Promise<boolean> {
  const { ok } = await window.outrigger.request('composer.keep', unsent)
  if (!ok) markUnsaved()
  return ok
}

export function changeUnsent(key: string, change: Partial<UnsentMessage>): void {
  setInMemory(key, change)
  for (const [part, value] of Object.entries(change)) void save({ key, part: part as keyof UnsentMessage, value })
}

/** An upgrade step: the first releases kept unsent messages in IndexedDB, where a deleted one stays readable. */
async function moveFromIndexedDb(stored: Unsent[]): Promise<void> {
  if (!(await indexedDB.databases()).some(({ name }) => name === 'drafts')) return
  const database = createStore('drafts', 'records')
  const records = await entries<[string, keyof UnsentMessage], Unsent['value']>(database)
  const moved = records.map(([[key, part], value]) => ({ key: key.replace(':', '-'), part, value }))
  // An interrupted move has stored some already. The rest joins whatever has been typed since.
  const isStored = ({ key, part, value }: Unsent): boolean =>
    stored.some((it) => it.key === key && it.part === part && JSON.stringify(it.value) === JSON.stringify(value))
  const missing = moved.filter((unsent) => !isStored(unsent))
  restore(missing)
  const saved = await Promise.all(missing.map(({ key, part }) => save({ key, part, value: getUnsent(key)[part] })))
  if (!saved.every(Boolean)) return
  // An open connection would block the deletion.
  await database('readonly', (store) => store.transaction.db.close())
  indexedDB.deleteDatabase('drafts')
}

async function loadUnsent(): Promise<void> {
  // The stored messages are requested first, before any typing can take the place of what is stored.
  const stored = await window.outrigger.request('composer.unsent', {})
  if (!stored.ok) return markUnsaved()
  restore(stored.value)
  await moveFromIndexedDb(stored.value).catch(markUnsaved)
}

function restore(stored: Unsent[]): void {
  // Only `save` writes these, so each value has the type of its part.
  for (const { key, part, value } of stored as (Unsent & { value: string & Attachment[] & Steered[] })[]) {
    const early = getUnsent(key)[part]
    if (early.length === 0) setInMemory(key, { [part]: value })
    else changeUnsent(key, { [part]: typeof early === 'string' ? `${value} ${early}` : [...value, ...early] })
  }
}

export const unsentLoaded: Promise<void> = loadUnsent()

export function appendToUnsent(key: string, addition: string): void {
  const { text } = getUnsent(key)
  changeUnsent(key, { text: `${text}${/\S$/.test(text) ? ' ' : ''}${addition} ` })
}

/** Removes what was sent from the unsent message. Whatever was added meanwhile moves to the conversation it went to. */
export function removeSent(key: string, sent: Required<Message>, conversationId: string): void {
  const { text, attachments } = getUnsent(key)
  changeUnsent(key, { text: '', attachments: [] })
  const target = getUnsent(conversationId)
  changeUnsent(conversationId, {
    text: (text.startsWith(sent.text) ? text.slice(sent.text.length) : text) + target.text,
    attachments: [...attachments.filter((other) => !sent.attachments.includes(other)), ...target.attachments],
  })
}

const contentOf = (attachment: Attachment): string => (attachment.kind === 'text' ? attachment.text : attachment.base64)

/** The unsent message with `messages` put before it. What it holds already is not added twice. */
export function withReturned(key: string, messages: Message[]): Partial<UnsentMessage> {
  const { text, attachments } = getUnsent(key)
  const texts = messages.map((message) => message.text).filter((one) => !`\n\n${text}\n\n`.includes(`\n\n${one}\n\n`))
  const returned = messages
    .flatMap((message) => message.attachments ?? [])
    .filter((one) => !attachments.some((other) => other.name === one.name && contentOf(other) === contentOf(one)))
  return { text: [...texts, text].filter(Boolean).join('\n\n'), attachments: [...returned, ...attachments] }
}
