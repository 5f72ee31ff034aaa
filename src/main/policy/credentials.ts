// Whether a text or an environment variable holds a key, a token or a password.
// It knows the common shapes, and a value that is called a secret.

const SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(?:sk|rk)[-_](?=[\w-]*\d)[\w-]{20,}|\bsk-(?:ant-|proj-)?[A-Za-z0-9]{20,}/,
  /\b(?:gh[pousr]|github_pat|npm|hf|gsk|whsec|[sr]k_live|[sr]k_test)_[A-Za-z0-9]{20,}/,
  /\b(?:glpat|xox[abeprs]|pypi|tvly|xai)-(?=[\w-]*\d)[\w-]{16,}/,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{30,}|\bya29\.[\w-]{20,}/,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
  /\bBearer (?=\S*\d)[\w.~+/=-]{16,}/,
]
const URL_PASSWORD = /:\/\/[^\s/:@]+:(?![$<{*]|pass(?:word)?@)[^\s/@]{3,}@/i
/** "key: X", "the token for the staging server is X", "use the key X". The value is only looked at, as it may be a name. */
const NAMED =
  /(key|token|secret|pass(?:word|wd|phrase)|密码|密钥)(?=(?: (?:for|of|to)(?: \S+){1,5}?(?= is\b|:))?["']?(\s*(?:is\b|是|[:=：]))?\s*["'`]?([^\s"'`,;]+))/gi
/** Words and short numbers, as in `build-cache-v2-linux-x64`. */
const WORDS = /^(?:(?:[a-z]{1,14}\d{0,3}|\d{1,4})(?:[-_:./]|$))+$/i
/** A variable, a placeholder, a path, an address or a file's name says where a secret is, not what it is. */
const REFERENCE = /^[$<{~./]|^[A-Z0-9]+(_[A-Z0-9]+)+\.?$|:\/\/|\.[A-Za-z_]{2,}\.?$/

export const hasCredentialShape = (text: string): boolean => SHAPES.some((shape) => shape.test(text))

/** Whether a field is empty, or holds a variable or a placeholder instead of its value. */
export const isReference = (value: string): boolean =>
  /^(\$\{.*|\$\(.*|\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\d|%\w+%|%s|<.*>|\{.*\}|\*+|\.{3}|)(\s+[#;].*)?$/.test(value)

/** Whether a value is too unlike a word or a name to turn up in a text by chance. */
export const looksRandom = (value: string): boolean =>
  !/\s/.test(value) &&
  !isReference(value) &&
  (hasCredentialShape(value) ||
    (!WORDS.test(value) && (value.length >= 20 || (value.length >= 12 && /\d/.test(value) && /[a-z]/i.test(value)))))

const isWord = (letters: string): boolean =>
  /^.{3,14}$/.test(letters) && /[aeiouy]/i.test(letters) && !/[^aeiouy]{5}|^[a-f]+$/i.test(letters)

/** Whether a person is likely to have written a value, as with `config/jwt/private.pem` or `CustomUserModel`. */
export function readsAsWords(value: string): boolean {
  // A run of random letters in one case can pass for a word, and so can the pieces between its digits.
  if (/^([a-z\d]+|[A-Z\d]+)$/.test(value)) return /^[a-z]{3,14}$/i.test(value)
  const words = (value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).filter(isWord)
  const letters = words.join('')
  // Random letters of both cases fall into short pieces, and have few vowels.
  return (
    letters.length >= 0.75 * value.replace(/[^a-z\d]/gi, '').length &&
    letters.length >= 4.5 * Math.max(1, words.length) &&
    letters.length <= 4 * letters.replace(/[^aeiouy]/gi, '').length
  )
}

/** Whether a part of a credential is one that other texts have too, such as `django-insecure-` or a run of zeros. */
export const isCommonplace = (part: string): boolean => WORDS.test(part) || new Set(part).size < 5

/** The password of a URL's `user:password`, or all of it where the name is a token. `git@host` has none. */
export function secretOfUserinfo(scheme: string, userinfo: string): string | undefined {
  const [user = '', ...rest] = userinfo.split(':')
  const password = rest.join(':')
  const isToken =
    !/ssh/i.test(scheme) && !/@|%40/.test(user) && user.length >= 16 && /\d|_/.test(user) && looksRandom(user)
  if (isToken) return password ? userinfo : user
  return isReference(password) ? undefined : password
}

export const holdsUrlCredential = (text: string): boolean =>
  [...text.matchAll(/(\w{1,20}):\/\/([^\s/"']+)@/g)].some(([, scheme = '', userinfo = '']) =>
    secretOfUserinfo(scheme, userinfo),
  )

export function holdsCredential(text: string): boolean {
  function isValue([, name = '', is, value = '']: string[]): boolean {
    if (!/\d/.test(value) || REFERENCE.test(value)) return false
    if (is && /^pass|密码/i.test(name)) return value.length >= 6
    return /^[\w+/=.~-]{20,}/.test(value) && !WORDS.test(value)
  }
  return hasCredentialShape(text) || URL_PASSWORD.test(text) || [...text.matchAll(NAMED)].some(isValue)
}

// Which environment variables hold a token, a key or a password.

/** Also as the end of a word, as in PGPASSWORD. */
const PASSWORD = /(PASSWORD|PASSWD|PASSPHRASE|SSHPASS)S?\d*(_|$)|(^|_)PASS(_|$)|_(PWD|PW)$/
const TOKEN =
  /(TOKEN|SECRET|CREDENTIAL|(API|ACCESS|SECRET|PRIVATE|AUTH)KEY)S?\d*(_|$)|(^|_)(KEYS?|PAT|JWT|CREDS|COOKIE|WEBHOOK|AUTH|AUTHORIZATION)\d*(_|$)|^(BW|OP)_SESSION/
/** Such a variable says something about a secret, and does not hold it. */
const ABOUT_A_SECRET =
  /_(FILE|PATH|DIR|HOME|SOCK|SOCKET|NAME|USER|USERNAME|TYPE|MODE|METHOD|PROVIDER|BACKEND|HOST|DOMAIN|ENDPOINT|PREFIX|HELPER|COMMAND|TTL|TIMEOUT|EXPIRATION|LENGTH|LIMIT)$|(?<!WEBHOOK|SECRET)_UR[LI]$|(PUBLIC|PUBLISHABLE|CACHE|SORT|PRIMARY|PARTITION)_KEY$|^GIT_CONFIG_KEY_/
const SWITCH_OR_COUNT = /^(true|false|yes|no|on|off|\d{1,7})$/i
/** A connection string, a query, a header or a program's options. */
const NAMED_INSIDE = /(?:password|pwd|token|secret|api[_-]?key|accountkey)=[^\s;&$]|\bauthorization[:=] ?\S/i

/** Whether a variable's name says that its value is a secret. */
export function isSecretName(name: string, value: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|\W/g, '_').toUpperCase()
  if (ABOUT_A_SECRET.test(words)) return false
  return PASSWORD.test(words) || (TOKEN.test(words) && !SWITCH_OR_COUNT.test(value))
}

function holdsSecret(name: string, value: string, isPath: (value: string) => boolean): boolean {
  if (value === '' || isPath(value)) return false
  return holdsUrlCredential(value) || hasCredentialShape(value) || NAMED_INSIDE.test(value) || isSecretName(name, value)
}

/** `allowed` is `sandbox.allowVariables`. `isPath` says whether a value names something on the disk. */
export function secretVariables(
  variables: Record<string, string>,
  allowed: string[],
  isPath: (value: string) => boolean,
): string[] {
  const names = Object.entries(variables)
    .filter(([name, value]) => !allowed.includes(name) && holdsSecret(name, value, isPath))
    .map(([name]) => name)
  // Git refuses to run if one of the settings that this counts is missing.
  return names.some((name) => /^GIT_CONFIG_(KEY|VALUE)_/.test(name)) ? [...names, 'GIT_CONFIG_COUNT'] : names
}
