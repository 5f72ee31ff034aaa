// What the model sees of a conversation, and how much room that takes.
import type { Compaction, ContextUse, EntryBody } from '@shared/conversation'
import { startOf } from '../api/limits'
import type { ModelRequest, ModelEntry } from '../models/model'

export const BYTES_A_TOKEN = 4
const IMAGE_TOKENS = 1500
const ENVELOPE_TOKENS = 10
const OLD_RESULT_BYTES = 200

/** An entry as the model sees it, and where on the path it comes from. */
export interface Placed {
  at: number
  said: ModelEntry
}

/** Its files no longer count as shown, so the model must read one again before it replaces it. */
function clip(result: Extract<ModelEntry, { type: 'result' }>, bytes: number, advice: string): ModelEntry {
  const start = startOf(result.text, bytes)
  if (start === result.text && !result.images?.length) return result
  const seen = result.seen?.map(({ path, hash, encoding }) => ({ path, hash, encoding }))
  return { ...result, text: `${start}\n[${advice}]`, images: undefined, seen }
}

export type Cut = Pick<Compaction, 'upTo' | 'summary' | 'recentBytes' | 'onlyScreenshots'>

export const hasScreenshot = (said: ModelEntry): said is Extract<ModelEntry, { type: 'result' }> =>
  said.type === 'result' && Boolean(said.isScreenshot && said.images?.length)

const withoutScreenshot = (said: ModelEntry): ModelEntry =>
  hasScreenshot(said) ? { ...said, text: `${said.text}\n[Old screenshot dropped.]`, images: undefined } : said

export function applyCut(placed: Placed[], { upTo, summary, recentBytes = Infinity, onlyScreenshots }: Cut): Placed[] {
  if (onlyScreenshots) return placed.map(({ at, said }) => ({ at, said: at < upTo ? withoutScreenshot(said) : said }))
  const old = placed.filter(({ at }) => at < upTo)
  const recent = placed.slice(old.length).map(({ at, said }) => {
    if (said.type !== 'result' || Buffer.byteLength(said.text) <= recentBytes) return { at, said }
    return { at, said: clip(said, recentBytes, 'The rest does not fit your context. Ask for a smaller part.') }
  })
  if (summary === undefined) {
    const emptied = old.map(({ at, said }) => ({
      at,
      said: said.type === 'result' ? clip(said, OLD_RESULT_BYTES, 'Old output dropped. Call again if needed.') : said,
    }))
    return [...emptied, ...recent]
  }
  // Instructions stay in force, each in its latest form.
  const standing = new Map(old.flatMap((item) => (item.said.type === 'instructions' ? [[item.said.path, item]] : [])))
  return [...standing.values(), { at: upTo - 1, said: { type: 'feedback', title: '', text: summary } }, ...recent]
}

/** Returns a function that gives the context of `entries`, which only grow. It looks at each of them once. */
export function followContext(entries: readonly EntryBody[]): () => Placed[] {
  let placed: Placed[] = []
  let at = 0
  return () => {
    for (let entry; (entry = entries[at]); at++) {
      if (entry.type === 'compaction') placed = applyCut(placed, entry)
      else if (entry.type !== 'notice' && entry.type !== 'mode') placed.push({ at, said: entry })
    }
    return placed
  }
}

const tokensOfText = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_A_TOKEN)

function estimate(said: ModelEntry): number {
  const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, ENVELOPE_TOKENS)
  if (said.type === 'reply')
    return sum(said.parts.map((part) => tokensOfText(part.type === 'call' ? part.name + part.input : part.text)))
  const attachments = said.type === 'user' ? (said.attachments ?? []) : []
  return sum([
    tokensOfText(said.text),
    said.type === 'result' ? (said.images?.length ?? 0) * IMAGE_TOKENS : 0,
    ...attachments.map((item) => (item.kind === 'text' ? tokensOfText(item.text) : IMAGE_TOKENS)),
  ])
}

const estimates = new WeakMap<object, number>()

function remembered<Key extends object>(key: Key, compute: (key: Key) => number): number {
  const tokens = estimates.get(key) ?? compute(key)
  estimates.set(key, tokens)
  return tokens
}

export const tokensOf = (said: ModelEntry): number => remembered(said, estimate)

/** An estimate from bytes. `scale` corrects it by what the provider has counted. */
export function measure({ system, tools, entries }: ModelRequest, window: number, scale = 1): ContextUse {
  let messages = 0
  let results = 0
  for (const said of entries) {
    if (said.type === 'result') results += tokensOf(said)
    else messages += tokensOf(said)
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
