// What the model sees of a conversation, and how much room that takes.
import type { Compaction, ContextUse, EntryBody } from '@shared/conversation'
import { endOf, startOf } from '../api/limits'
import type { ModelRequest, ModelEntry } from '../models/model'

export const BYTES_A_TOKEN = 4
const IMAGE_TOKENS = 1500
const ENVELOPE_TOKENS = 10
const OLD_RESULT_BYTES = 200
/** Of a command's output. Test runners and compilers sum up in their last few lines. */
const VERDICT_BYTES = 500

/** An entry as the model sees it, and where on the path it comes from. */
export interface ContextItem {
  at: number
  entry: ModelEntry
}

type Result = Extract<ModelEntry, { type: 'result' }>

/** Cuts a result's text to about `bytes`. A command keeps its status line and its end, where the verdict is. */
export function shortened({ text, view }: Result, bytes: number): string {
  if (view?.kind !== 'terminal') return startOf(text, bytes)
  const status = startOf(text.split('\n', 1)[0] ?? '', OLD_RESULT_BYTES)
  const end = endOf(text.slice(status.length), Math.max(bytes - status.length, VERDICT_BYTES))
  return status + end === text ? text : `${status}\n[…]${end}`
}

/** Its files no longer count as shown, so the model must read one again before it replaces it. */
function clip(result: Result, bytes: number, advice: string): ModelEntry {
  const kept = shortened(result, bytes)
  if (kept === result.text && !result.images?.length) return result
  const seen = result.seen?.map(({ path, hash, encoding }) => ({ path, hash, encoding }))
  // A later cut meets what an earlier one has left, and must not pile its advice on the end that it keeps.
  const text = kept.endsWith(`[${advice}]`) ? kept : `${kept}\n[${advice}]`
  return { ...result, text, images: undefined, seen, skill: undefined }
}

/** The skill whose whole text the entry holds. */
export const skillIn = (entry: ModelEntry): string | undefined => ('skill' in entry ? entry.skill : undefined)

export type Cut = Pick<Compaction, 'upTo' | 'summary' | 'recentBytes' | 'onlyScreenshots' | 'skills'>

export const hasScreenshot = (entry: ModelEntry): entry is Result =>
  entry.type === 'result' && Boolean(entry.isScreenshot && entry.images?.length)

const withoutScreenshot = (entry: ModelEntry): ModelEntry =>
  hasScreenshot(entry) ? { ...entry, text: `${entry.text}\n[Old screenshot dropped.]`, images: undefined } : entry

export function applyCut(items: ContextItem[], cut: Cut): ContextItem[] {
  const { upTo, summary, recentBytes = Infinity, onlyScreenshots, skills = [] } = cut
  if (onlyScreenshots)
    return items.map(({ at, entry }) => ({ at, entry: at < upTo ? withoutScreenshot(entry) : entry }))
  const keptWhole = new Set(skills.map((name) => items.findLast(({ entry }) => skillIn(entry) === name)?.entry))
  const old = items.filter(({ at }) => at < upTo)
  const recent = items.slice(old.length).map(({ at, entry }) => {
    if (entry.type !== 'result' || keptWhole.has(entry) || Buffer.byteLength(entry.text) <= recentBytes)
      return { at, entry }
    return { at, entry: clip(entry, recentBytes, 'The rest does not fit your context. Ask for a smaller part.') }
  })
  if (summary === undefined) {
    const emptied = old.map(({ at, entry }) => {
      if (entry.type !== 'result' || keptWhole.has(entry)) return { at, entry }
      return { at, entry: clip(entry, OLD_RESULT_BYTES, 'Old output dropped. Call again if needed.') }
    })
    return [...emptied, ...recent]
  }
  // Instructions stay in force, each in its latest form.
  const standing = new Map(
    old.flatMap((item) =>
      item.entry.type === 'instructions' ? [[item.entry.source ?? `/${item.entry.path}`, item]] : [],
    ),
  )
  const skillTexts = old.flatMap(({ at, entry }): ContextItem[] => {
    if (!keptWhole.has(entry)) return []
    if (entry.type !== 'result') return [{ at, entry }]
    const text = `The skill ${entry.skill}, which you have read:\n\n${entry.text}`
    return [{ at, entry: { type: 'reminder', title: '', text, skill: entry.skill } }]
  })
  const notes: ContextItem = { at: upTo - 1, entry: { type: 'reminder', title: '', text: summary } }
  return [...standing.values(), ...skillTexts, notes, ...recent]
}

/** Returns a function that gives the context of `entries`, which only grow. It looks at each of them once. */
export function followContext(entries: readonly EntryBody[]): () => ContextItem[] {
  let items: ContextItem[] = []
  let at = 0
  return () => {
    for (let entry; (entry = entries[at]); at++) {
      if (entry.type === 'compaction') items = applyCut(items, entry)
      else if (entry.type !== 'notice' && entry.type !== 'mode' && entry.type !== 'checks') items.push({ at, entry })
    }
    return items
  }
}

const tokensOfText = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_A_TOKEN)

function estimate(entry: ModelEntry): number {
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, ENVELOPE_TOKENS)
  if (entry.type === 'reply')
    return sum(entry.parts.map((part) => tokensOfText(part.type === 'call' ? part.name + part.input : part.text)))
  const attachments = entry.type === 'user' ? (entry.attachments ?? []) : []
  return sum([
    tokensOfText(entry.text),
    entry.type === 'result' ? (entry.images?.length ?? 0) * IMAGE_TOKENS : 0,
    ...attachments.map((item) => (item.kind === 'text' ? tokensOfText(item.text) : IMAGE_TOKENS)),
  ])
}

const estimates = new WeakMap<object, number>()

function remembered<Key extends object>(key: Key, compute: (key: Key) => number): number {
  const tokens = estimates.get(key) ?? compute(key)
  estimates.set(key, tokens)
  return tokens
}

export const tokensOf = (entry: ModelEntry): number => remembered(entry, estimate)

/** An estimate from bytes. `scale` corrects it by what the provider has counted. */
export function measure({ system, tools, entries }: ModelRequest, window: number, scale = 1): ContextUse {
  let messages = 0
  let results = 0
  for (const entry of entries) {
    if (entry.type === 'result') results += tokensOf(entry)
    else messages += tokensOf(entry)
  }
  const scaled = (tokens: number): number => Math.round(tokens * scale)
  return {
    window,
    prompt: scaled(tokensOfText(system)),
    tools: scaled(remembered(tools, (specs) => tokensOfText(JSON.stringify(specs)))),
    messages: scaled(messages),
    results: scaled(results),
  }
}
