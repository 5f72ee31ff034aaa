// Which paths are secret to read, or protected from writes. Letter case never matters, as on most disks.
import ignore from 'ignore'

export const SECRET_IN_HOME = [
  'keys.json',
  'outrigger.db',
  'outrigger.db-wal',
  'outrigger.db-shm',
  'outrigger.db-journal',
  'backups',
  'blobs',
  'programs',
  'recovered',
  'window',
]
export const PROTECTED_IN_HOME = ['settings.json', 'extensions', 'output', 'running']
/** Protected under any folder, since each may be a project or a repository of its own. */
export const PROTECTED_IN_PROJECT = ['.git', '.mcp.json', '.outrigger/settings.json', '.outrigger/extensions']

export const PRIVATE_KEY_START = /^(\xef\xbb\xbf)?\s*(-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File)/
const PRIVATE_KEY =
  /\/id_(rsa|dsa|ecdsa|ed25519)[\w-]*$|\.(pem|key|p12|pfx|ppk|jks|keystore)$|\/\.gnupg\/|\/\.ssh\/(?!config$|known_hosts$|authorized_keys$|.*\.pub$)/
const ENV_FILE = /\/\.env(\.[^/]*)?$/
const EXAMPLE = /\.(example|sample|template|dist|defaults)(\.[^/]*)?$/

/** Windows also drops dots and spaces from the end of a name, and what follows a colon names a stream of the same file. */
const plain = (path: string): string =>
  path
    .replaceAll('\\', '/')
    .toLowerCase()
    .replace(/(?<=[^/. ])([. ]+|:[^/]+)(?=\/|$)/g, '')

const liesIn = (place: string, path: string): boolean => `${path}/`.startsWith(`${plain(place)}/`)

export function isProtected(realPath: string, places: string[]): boolean {
  const path = plain(realPath)
  return (
    PROTECTED_IN_PROJECT.some((name) => `${path}/`.includes(`/${name}/`)) || places.some((place) => liesIn(place, path))
  )
}

export interface SecretSources {
  root: string
  userHome: string
  places: string[]
  /** `secretFiles`, read as the lines of a .gitignore file in the project, or as absolute paths. */
  globs: string[]
}

export function secrecyOf({
  root,
  userHome,
  places,
  globs,
}: SecretSources): (realPath: string) => 'secret' | 'unlessTracked' | undefined {
  // No source may take back what another has named, so there is no negation.
  const patterns = globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => glob.replace(/^~(?=\/)/, plain(userHome)).replace(/^\.\//, '/'))
  const matcher = (lines: string[]) => ignore({ allowRelativePaths: true }).add(lines)
  // In the project, the folders above it must not match: `tmp/` does not make all of /tmp/project secret.
  const [anywhere, underRoot] = [matcher(patterns), matcher(patterns.filter((glob) => liesIn(root, plain(glob))))]
  return (realPath) => {
    const path = plain(realPath)
    const lists = (rules: typeof anywhere, name: string): boolean => name !== '' && rules.ignores(name)
    const fromTop = path.replace(/^\/+/, '')
    const isListed = liesIn(root, path)
      ? lists(anywhere, path.slice(plain(root).length + 1)) || lists(underRoot, fromTop)
      : lists(anywhere, fromTop)
    if (isListed || PRIVATE_KEY.test(path) || places.some((place) => liesIn(place, path))) return 'secret'
    return ENV_FILE.test(path) && !EXAMPLE.test(path) ? 'unlessTracked' : undefined
  }
}
