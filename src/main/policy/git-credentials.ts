// Finds the credentials in git's settings, and masks these and other credentials in a text.
import { isCommonplace, isReference, looksRandom, secretOfUserinfo } from './credentials'

export const MASK = '[masked-credential]'

/** The groups are the scheme and the userinfo. A password may hold an `@`, so the last one before the host counts. */
const ADDRESS = /(?<![\w+.-])([a-z][\w+.-]{0,20}):\/\/([^\s/"'<>]{1,2000})@[^\s"'<>]{0,2000}/gi
/** What git prints or keeps before and after an address. */
const BEFORE_GIT_ADDRESS =
  /(\burl\.|\[(url|credential|http) "|insteadof ?=? ?|(Fetch|Push) +URL: |\b(From|To) |(unable to access|failed for|repository) '|clone: from |\bgit\+)$/i
const AFTER_GIT_ADDRESS = /^ \((fetch|push)\)/
const REMOTE_SETTING = /(\[(remote|submodule) "[^[]*\b(push)?url ?= ?|\b(remote|submodule)\.\S+\.(push)?url[= ])$/
const HEADER = /\bextraheader[ \t]*[= ][ \t]*["']?([\w-]+):[ \t]*(?:(?:basic|bearer|token) +)?([^\s"']+)/gi
const SECRET_HEADER = /auth|token|key|secret|cookie|pass/i
const HELPER_PASSWORD = /\bhelper[ \t]*[= ][^\n]{0,500}?\bpassword=(?:\\?["'])?([^\s"';\\]+)/gi
/** As `git config --list` prints it. */
const LISTED_SETTING =
  /(?:^|\s)(?:github|gitlab|gitea|hub|sendemail|imap|credential)\.(?:\S{1,200}\.)?[\w-]{0,30}(?:token|pass|password)[= ](\S+)$/gim
const SETTING =
  /^[ \t]*(?:\[[^\]\n]*\][ \t]*)?[\w-]*(?:token|(?<!ask)pass|password|passwd|secret|api-?key)[ \t]*=[ \t]*(?:"([^"\n]*)"|([^\s#;]+))/gim
const SETTINGS_PASSWORD = /\bpassword=(?:\\?["'])?([^\s"';\\]+)/gi
/** In manuals and scripts, such as YOUR_TOKEN_HERE. */
const PLACEHOLDER = /^[A-Z]+(_[A-Z]+)+$/
/** A line that was cut still gives most of a token away, so either end of this length is masked too. */
const END_LENGTH = 16
/** Tokens of one kind all start alike, and only their signature gives access. */
const JWT_BEFORE_SIGNATURE = /^eyJ[\w-]+\.[\w-]+\./

/** A credential, and the text around it that tells it from an ordinary word. */
export interface Credential {
  secret: string
  context: string
  /** Alone on a line it may be a file's name, or any other word. */
  onlyInContext?: boolean
}

const isValue = (value: string): boolean => !isReference(value) && !/^(true|false|[!/~%`].*)$/.test(value)

function found(text: string, pattern: RegExp, secretOf: (match: RegExpExecArray) => string | undefined) {
  return [...text.matchAll(pattern)].flatMap((match): Credential[] => {
    const secret = secretOf(match)
    return secret && secret !== MASK ? [{ secret, context: match[0].trim() }] : []
  })
}

const valueOf = ([, first, second]: RegExpExecArray): string | undefined => [first ?? second ?? ''].find(isValue)

const inHeaders = (text: string): Credential[] =>
  found(text, HEADER, ([, name = '', value = '']) => (SECRET_HEADER.test(name) && isValue(value) ? value : undefined))

function inAddress(scheme: string, userinfo: string): Credential[] {
  const secret = secretOfUserinfo(scheme, userinfo)
  if (!secret || secret.includes(MASK)) return []
  // Git prints the two halves apart in its prompts, and either may be the token.
  const halves = secret.split(':').filter(looksRandom)
  return [secret, ...halves].map((part) => ({ secret: part, context: `${userinfo}@` }))
}

export const credentialsInAddresses = (text: string): Credential[] =>
  [...text.matchAll(ADDRESS)].flatMap(([, scheme = '', userinfo = '']) => inAddress(scheme, userinfo))

/** `text` is a file of git's settings, so every credential in it counts. */
export const credentialsInSettings = (text: string): Credential[] => [
  ...credentialsInAddresses(text),
  ...inHeaders(text),
  ...found(text, SETTING, valueOf),
  ...found(text, SETTINGS_PASSWORD, valueOf),
]

/** For repositories whose settings have not been read: only what is plainly git's counts. */
function credentialsByForm(text: string): Credential[] {
  const addresses = [...(text.includes('@') ? text.matchAll(ADDRESS) : [])].flatMap((match) => {
    const [address, scheme = '', userinfo = ''] = match
    const before = text.slice(Math.max(0, match.index - 200), match.index)
    const after = text.slice(match.index + address.length, match.index + address.length + 10)
    const credentials = inAddress(scheme, userinfo)
    if (AFTER_GIT_ADDRESS.test(after) || REMOTE_SETTING.test(before)) return credentials
    const isGits = /^git\+/.test(scheme) || /\.git\b/.test(address) || BEFORE_GIT_ADDRESS.test(before)
    // Tests and manuals are full of `user:pass@`.
    return isGits && credentials.some(({ secret }) => looksRandom(secret)) ? credentials : []
  })
  const settings = [
    ...inHeaders(text),
    ...found(text, HELPER_PASSWORD, valueOf),
    ...found(text, LISTED_SETTING, valueOf),
  ]
  return [
    ...addresses,
    ...settings.filter(({ secret }) => /^[\w+/=.~-]{8,}$/.test(secret) && !PLACEHOLDER.test(secret)),
  ]
}

/** Whether `text` has that secret, or enough of either end of it to be masked. */
export const showsPartOf = (text: string, secret: string): boolean =>
  text.includes(secret.slice(0, END_LENGTH)) || text.includes(secret.slice(-END_LENGTH))

function maskEnds(text: string, secret: string): string {
  let masked = text
  if (secret.length <= END_LENGTH || !showsPartOf(text, secret)) return text
  const unsigned = JWT_BEFORE_SIGNATURE.exec(secret)?.[0] ?? ''
  for (let length = secret.length - 1; length >= END_LENGTH; length--) {
    for (const end of [secret.slice(0, length), secret.slice(-length)])
      if (masked.includes(end) && !unsigned.startsWith(end) && !isCommonplace(end))
        masked = masked.replaceAll(end, MASK)
  }
  return masked
}

/** `known` are masked in any text. One that could be an ordinary word is masked only in its context, or alone. */
export function maskCredentials(text: string, known: Credential[]): string {
  const all = new Map([...known, ...credentialsByForm(text)].map((it) => [`${it.secret} ${it.context}`, it]))
  const longestFirst = [...all.values()].sort((a, b) => b.secret.length - a.secret.length)
  return longestFirst.reduce((rest, { secret, context, onlyInContext }) => {
    if (looksRandom(secret)) return maskEnds(rest.replaceAll(secret, MASK), secret)
    const at = context.lastIndexOf(secret)
    const masked = context.slice(0, at) + MASK + context.slice(at + secret.length)
    const inContext = rest.replaceAll(context, () => masked)
    if (onlyInContext || secret.length < 6 || !inContext.includes(secret)) return inContext
    // As `git config` prints a value, with or without its key.
    const isPrinted = (line: string): boolean =>
      line.endsWith(secret) && /^(\S+\.\S+[= ])?$/.test(line.slice(0, -secret.length))
    return inContext.replace(/^.+$/gm, (line) => (isPrinted(line) ? line.slice(0, -secret.length) + MASK : line))
  }, text)
}
