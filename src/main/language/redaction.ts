// Servers and editors read secret files too, and a message about one file can quote a type or a value from another.
import { basename, extname } from 'node:path'
import { setImmediate as yieldTurn } from 'node:timers/promises'
import type { Place } from '../api/language'
import { escapeRegex } from '../base/escape-regex'
import { until } from '../base/waiting'
import { sourceOf } from './disk'
import type { QueryContext } from './query'
import { serverFor, serversOf } from './servers'

const MASK = '[from a secret file]'
const PATHS_AT_A_TIME = 2000
/** A word this long counts also as a part of a longer one, since servers cut long values short. */
const PART_LENGTH = 6

const STRING = String.raw`"(?:\\.|[^"\\])*"?`
/** What a message can take from a source: quoted text, whose end may be cut off, or a bare word with a digit. */
const QUOTATION = new RegExp(String.raw`(?<!\w)'(?:${STRING}|[^'"])*'?|${STRING}|\x60[^\x60]*\x60?|\b\w*\d\w*`, 'g')
const INNER_STRING = /"((?:\\.|[^"\\])+)"|'([^']+)'/g
const BUILT_IN_TYPES = new Set(
  'string number boolean true false null undefined void any unknown object readonly str int float bool None'.split(' '),
)

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+/gu) ?? []

/** Masks each quotation that holds something of `secret` which `own`, the file that the message is about, does not. */
export function createRedactor(own: string, secret: string): (message: string) => string {
  const ownWords = new Set(wordsOf(own))
  const secretWords = new Set(wordsOf(secret))
  const isSecretWord = (word: string): boolean =>
    !ownWords.has(word) &&
    !BUILT_IN_TYPES.has(word) &&
    (secretWords.has(word) || (word.length >= PART_LENGTH && secret.includes(word)))
  const spells = (text: string, value: string): boolean => [`"`, `'`, '`'].some((q) => text.includes(q + value + q))
  // A password can consist of words that the file has too.
  const holdsSecretString = (quoted: string): boolean =>
    [...quoted.slice(1).matchAll(INNER_STRING)].some(([, double, single = '']) => {
      const value = double ?? single
      return spells(secret, value) && !spells(own, value)
    })
  return (message) =>
    message.replace(QUOTATION, (quoted) => {
      // An escape such as `\n` must not join the word after it.
      const words = wordsOf(`${quoted} ${quoted.replace(/\\[a-z]/g, ' ')}`)
      return words.some(isSecretWord) || holdsSecretString(quoted) ? MASK : quoted
    })
}

async function secretFilesOf({ pool, project, signal, hasSecretName, visibilityOf }: QueryContext): Promise<string[]> {
  const files = await pool.files(project)
  await until(signal, files.update())
  const secrets: string[] = []
  for (const [index, path] of files.paths().entries()) {
    if (hasSecretName(path) && visibilityOf(path) === 'nothing') secrets.push(path)
    if (index % PATHS_AT_A_TIME === 0) await yieldTurn(undefined, { signal })
  }
  return secrets
}

/** The places have real paths, and messages as their text. */
export async function redactSecrets(context: QueryContext, places: Place[]): Promise<Place[]> {
  const secrets = places.length > 0 ? await secretFilesOf(context) : []
  if (secrets.length === 0) return places
  const servers = serversOf(context.project.settings)
  const read = async (path: string): Promise<string> => (await sourceOf(path, context.stage.encoding)) ?? ''
  const redacted: Place[] = []
  for (const [path, inFile] of Map.groupBy(places, (place) => place.path)) {
    const own = await read(path)
    const server = serverFor(servers, path)
    // The words of a `.env` that no compiler sees would only garble the messages.
    const canReach = (other: string): boolean =>
      extname(other) === extname(path) ||
      (server && (serverFor(servers, other) === server || server.manifests?.test(basename(other)))) ||
      new RegExp(`["'</]${escapeRegex(basename(other))}["'>]`).test(own)
    const texts = await Promise.all(secrets.filter(canReach).map(read))
    const redact = createRedactor(own, texts.join('\n'))
    for (const place of inFile) redacted.push({ ...place, text: place.text && redact(place.text) })
  }
  return redacted
}
