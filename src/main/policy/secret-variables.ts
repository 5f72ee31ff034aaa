// Which environment variables hold a token, a key or a password.
import { hasCredentialShape, holdsUrlCredential } from './credentials'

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

function holdsSecret(name: string, value: string, isPath: (value: string) => boolean): boolean {
  if (value === '' || isPath(value)) return false
  if (holdsUrlCredential(value) || hasCredentialShape(value) || NAMED_INSIDE.test(value)) return true
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|\W/g, '_').toUpperCase()
  if (ABOUT_A_SECRET.test(words)) return false
  return PASSWORD.test(words) || (TOKEN.test(words) && !SWITCH_OR_COUNT.test(value))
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
