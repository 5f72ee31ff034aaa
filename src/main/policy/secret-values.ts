// Finds the values in a secret file that must not reach the model, and leaves out those that any text may hold.
import { hasCredentialShape, isReference, isSecretName, looksRandom, readsAsWords } from './credentials'
import { credentialsInAddresses, type Credential } from './git-credentials'

/** As .env, INI, YAML, JSON and Terraform files write it. The value is only looked at, since it may hold an assignment too, as a URL does. */
const ASSIGNMENT =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?="([^"\n]{0,4096})"|'([^'\n]{0,4096})'|([^\s"']\S{0,1024}))/g
const NETRC_PASSWORD = /\b(password) +(?=(\S{1,1024}))/g
/** A line of a PEM file, or a key with no name. */
const BARE_KEY = /^(?=.*\d)(?=.*[a-z])[\w+/=-]{32,}$/i
const GENERATED = /^(?=[\w+/=-]{24,}$).*(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i
const PUBLIC_NAME = /PUBLIC|(^|_)PRICE_|(^|_)(ID|SHA|HASH|COMMIT|VERSION|BUCKET|HOST|HOSTNAME|ACCOUNT)$/i
/** `AUTH_MODE` and `TOKEN_ISSUER` name a secret, and hold none. */
const ENDS_AS_SECRET = /(pass(word|wd|phrase)?|pwd?|secret|token|key|auth)\d*$/i
const NAMES_A_PASSWORD = /pass|pwd?\d*$|secret/i
/** Such a key is the name under which something is stored. */
const LOOKUP_KEY = /(storage|token|session|cookie|redis|project|s3|object|routing|queue|lock)[-_.]?key$/i
const NAME_OF_SOMETHING = /(name|user|database|_db|project)$/i
/** Compose files, tests and manuals are full of these. */
const STOCK_VALUE = /^(my|your)?[-_]?(pass(word)?|secret|test|admin|root|postgres|change[-_]?me|example)[-_]?\d*$/i
const NO_VALUE = /^(null|nil|none|undefined|disabled|your[-_][a-z_-]+|[a-z_-]+[-_]here)$/i
const PATH_OR_ADDRESS = /^(\.{0,2}|~)\/[\w./-]*[./][\w.-]*$|^[\w.-]+\/[\w./-]+\.[a-z]{2,4}$|^[A-Z]:\\|:\/\//
const BASE64 = /^(?=(.*?[a-z\d][A-Z]){3})[A-Za-z\d/]{24,}$/
const ETHEREUM_ADDRESS = /^0x[\da-fA-F]{40}$/

interface Assignment {
  /** The name and the value, as the file has them. */
  written: string
  name: string
  value: string
}

const anywhere = (secret: string): Credential => ({ secret, context: secret })

/** Whether a password is unlikely to be a word of the code or of a command's output too. */
const isDistinctive = (value: string): boolean =>
  value.length >= 16 || (value.length >= 8 && /[a-z]/i.test(value) && /[^a-z_ -]/i.test(value))

/** A key in base64 can start with a slash too. */
const isPlace = (value: string): boolean => PATH_OR_ADDRESS.test(value) && (!BASE64.test(value) || readsAsWords(value))

/** Whether a value names something: a file, a class, a route, a list or an account. Source code is full of these. */
function isName(name: string, value: string): boolean {
  if (NAMES_A_PASSWORD.test(name) && ENDS_AS_SECRET.test(name)) return false
  if (ETHEREUM_ADDRESS.test(value)) return !/key|secret/i.test(name)
  if (!readsAsWords(value)) return false
  if (/[./\\,]/.test(value)) return true
  return ENDS_AS_SECRET.test(name) ? LOOKUP_KEY.test(name) : !NAMES_A_PASSWORD.test(name)
}

function inAssignment({ written, name, value }: Assignment): Credential[] {
  if (isReference(value) || STOCK_VALUE.test(value) || NO_VALUE.test(value) || isPlace(value)) return []
  // A key in JSON or in quotes has its line ends escaped.
  if (value.includes('PRIVATE KEY')) return bareKeys(value.replaceAll('\\n', '\n'))
  if (hasCredentialShape(value)) return [anywhere(value)]
  const besideItsName = value.length >= 4 ? [{ secret: value, context: written, onlyInContext: true }] : []
  // Words can still be a secret that somebody made up, as in `SESSION_KEY=keyboard.cat`.
  if (isName(name, value)) return ENDS_AS_SECRET.test(name) && isSecretName(name, value) ? besideItsName : []
  if (GENERATED.test(value) && !PUBLIC_NAME.test(name)) return [anywhere(value)]
  if (!isSecretName(name, value)) return []
  if (looksRandom(value) && !/^[\w.-]+\.[a-z]+$/.test(value)) return [anywhere(value)]
  if (!ENDS_AS_SECRET.test(name)) return []
  return isDistinctive(value) ? [anywhere(value)] : besideItsName
}

const bareKeys = (text: string): Credential[] =>
  text.split('\n').flatMap((line) => (BARE_KEY.test(line.trim()) && !/=[^=\s]/.test(line) ? anywhere(line.trim()) : []))

function assignmentsIn(text: string): Assignment[] {
  const matches = [...text.matchAll(ASSIGNMENT), ...(/^\s*machine /m.test(text) ? text.matchAll(NETRC_PASSWORD) : [])]
  return matches.map(([start, name = '', double, single, bare = '']) => {
    const quote = double ? '"' : single ? "'" : ''
    const value = double ?? single ?? bare
    return { written: start + quote + value, name, value }
  })
}

export function credentialsInSecretFile(text: string): Credential[] {
  const assignments = assignmentsIn(text)
  // In development, a database, its user and its password often all have the project's name.
  const names = new Set(
    assignments.flatMap(({ name, value }) => (NAME_OF_SOMETHING.test(name) && readsAsWords(value) ? value : [])),
  )
  const assigned = assignments.flatMap((assignment) => (names.has(assignment.value) ? [] : inAssignment(assignment)))
  const inAddresses = credentialsInAddresses(text)
    .filter(({ secret }) => !STOCK_VALUE.test(secret) && !names.has(secret))
    .map((it) => (isDistinctive(it.secret) ? anywhere(it.secret) : { ...it, onlyInContext: true }))
  return [...assigned, ...inAddresses, ...bareKeys(text)]
}
