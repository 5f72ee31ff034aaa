// Finds the values in a secret file that must not reach the model, and leaves out those that any text may hold.
import { hasCredentialShape, isReference, isSecretName, looksRandom } from './credentials'
import { credentialsInAddresses, type Credential } from './git-credentials'

/** As .env, INI, YAML, JSON and Terraform files write it. The value is only looked at, since it may hold an assignment too, as a URL does. */
const ASSIGNMENT =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?="([^"\n]{0,4096})"|'([^'\n]{0,4096})'|([^\s"']\S{0,1024}))/g
const NETRC_PASSWORD = /\b(password) +(?=(\S{1,1024}))/g
/** A line of a PEM file, or a key with no name. */
const BARE_KEY = /^(?=.*\d)(?=.*[a-z])[\w+/=-]{32,}$/i
const GENERATED = /^(?=[\w+/=-]{24,}$).*(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i
const PUBLIC_NAME = /PUBLIC|(^|_)(ID|SHA|HASH|COMMIT|VERSION|BUCKET)$/i
/** `AUTH_MODE` and `TOKEN_ISSUER` name a secret, and hold none. */
const ENDS_AS_SECRET = /(pass(word|wd|phrase)?|pwd?|secret|token|key|auth)\d*$/i
/** Compose files, tests and manuals are full of these. */
const STOCK_VALUE = /^(my|your)?[-_]?(pass(word)?|secret|test|admin|root|postgres|change[-_]?me|example)[-_]?\d*$/i
const PATH_OR_ADDRESS = /^(\.{0,2}|~)\/[\w./-]*[./][\w.-]*$|:\/\//

const anywhere = (secret: string): Credential => ({ secret, context: secret })

/** Whether a password is unlikely to be a word of the code or of a command's output too. */
const isDistinctive = (value: string): boolean =>
  value.length >= 16 || (value.length >= 8 && /[a-z]/i.test(value) && /[^a-z_ -]/i.test(value))

function inAssignment(written: string, name: string, value: string): Credential[] {
  if (isReference(value) || STOCK_VALUE.test(value) || PATH_OR_ADDRESS.test(value)) return []
  // A key in JSON or in quotes has its line ends escaped.
  if (value.includes('PRIVATE KEY')) return bareKeys(value.replaceAll('\\n', '\n'))
  if (hasCredentialShape(value) || (GENERATED.test(value) && !PUBLIC_NAME.test(name))) return [anywhere(value)]
  if (!isSecretName(name, value)) return []
  if (looksRandom(value) && !/^[\w.-]+\.[a-z]+$/.test(value)) return [anywhere(value)]
  if (!ENDS_AS_SECRET.test(name)) return []
  if (isDistinctive(value)) return [anywhere(value)]
  return value.length >= 4 ? [{ secret: value, context: written, onlyInContext: true }] : []
}

const bareKeys = (text: string): Credential[] =>
  text.split('\n').flatMap((line) => (BARE_KEY.test(line.trim()) && !/=[^=\s]/.test(line) ? anywhere(line.trim()) : []))

export function credentialsInSecretFile(text: string): Credential[] {
  const assigned = [...text.matchAll(ASSIGNMENT), ...(/^\s*machine /m.test(text) ? text.matchAll(NETRC_PASSWORD) : [])]
  const inAddresses = credentialsInAddresses(text)
    .filter(({ secret }) => !STOCK_VALUE.test(secret))
    .map((it) => (isDistinctive(it.secret) ? anywhere(it.secret) : { ...it, onlyInContext: true }))
  return [
    ...assigned.flatMap(([start, name = '', double, single, bare = '']) => {
      const quote = double ? '"' : single ? "'" : ''
      const value = double ?? single ?? bare
      return inAssignment(start + quote + value, name, value)
    }),
    ...inAddresses,
    ...bareKeys(text),
  ]
}
