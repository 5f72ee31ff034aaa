// Which files are secret to read: by their place, their name or their content.
import ignore from 'ignore'
import { holdsUrlCredential, isReference, looksRandom } from './credentials'
import { liesIn, plain } from './sensitive'

const IN_USER_HOME = [
  '.aws',
  '.azure',
  '.boto',
  '.cargo/credentials',
  '.cargo/credentials.toml',
  '.gem/credentials',
  '.git-credentials',
  '.gnupg',
  '.kube',
  '.netrc',
  '.oci',
  '.pgpass',
  '.s3cfg',
  '.terraform.d/credentials.tfrc.json',
  '.vault-token',
  '_netrc',
]
const IN_CONFIG_FOLDER = ['doctl', 'gcloud', 'gh/hosts.yml', 'git/credentials', 'GitHub CLI/hosts.yml']
/** Each moves a program's credentials, to the place that it names or to a file in that folder. */
const MOVED_BY = {
  AWS_SHARED_CREDENTIALS_FILE: '',
  AZURE_CONFIG_DIR: '',
  CLOUDSDK_CONFIG: '',
  GH_CONFIG_DIR: '/hosts.yml',
  GOOGLE_APPLICATION_CREDENTIALS: '',
  KUBECONFIG: '',
  NETRC: '',
  PGPASSFILE: '',
}

/** The files and folders in which other programs keep the user's credentials. They need not exist. */
export function credentialPlaces(userHome: string, env: NodeJS.ProcessEnv, delimiter: string): string[] {
  const configFolders = [`${userHome}/.config`, env.XDG_CONFIG_HOME, env.APPDATA].filter(Boolean)
  const moved = Object.entries(MOVED_BY).flatMap(([name, file]) =>
    (env[name]?.split(delimiter) ?? []).filter((path) => path && path !== '/dev/null').map((path) => path + file),
  )
  return [
    ...IN_USER_HOME.map((name) => `${userHome}/${name}`),
    ...configFolders.flatMap((folder) => IN_CONFIG_FOLDER.map((name) => `${folder}/${name}`)),
    ...moved,
  ]
}

const KEY_FOLDER = /\/\.gnupg\/|\/\.ssh\/(?!config$|known_hosts$|authorized_keys$|.*\.pub$)/
const KEY_FILE = /\/id_(rsa|dsa|ecdsa|ed25519)[\w-]*$|\.(pem|key|p12|pfx|ppk|jks|keystore)$/
const SECRET_NAMES = [
  KEY_FILE,
  /\/\.env(rc)?([._-][^/]*)?$|\.env$/,
  /\/([._]netrc|\.git-credentials|\.pgpass|pgpass\.conf)$/,
  /\.tfvars(\.json)?$|\.tfstate(\.\d+)?$/,
  /\/(\.aws\/credentials|\.kube\/config|\.config\/gh\/hosts\.yml)$/,
]
/** What editors and people add to the name of a copy. */
const COPY_ENDING = /(~|\.(bak|backup|old|orig|save))$/
const EXAMPLE = /[/._-](example|sample|template|dist|defaults)(\.[^/]*)?$/

/** These mostly hold plain settings, so they are secrets only with a value in such a field. */
const CREDENTIAL_FIELDS = [
  { name: /\.npmrc$/, field: /(?:^|[\s:;#])(?:_authToken|_auth|_password|key)[ \t]*=(.*)/i },
  { name: /\/\.yarnrc\.yml$/, field: /\bnpmAuth(?:Token|Ident)[ \t]*:(.*)/ },
  { name: /\/\.pypirc$/, field: /\bpassword[ \t]*[=:](.*)/i },
  {
    name: /\/(\.?docker\/config\.json|\.dockercfg|\.dockerconfigjson|containers\/auth\.json)$/,
    field: /"(?:auth|password|identitytoken|registrytoken)"\s*:\s*"([^"]*)"/i,
  },
]
const PRIVATE_KEY_START = /^(\xef\xbb\xbf)?\s*(-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File)/
const PUBLIC_KEY_START = /^-----BEGIN [A-Z ]*(CERTIFICATE|PUBLIC KEY)/m
const PRIVATE_KEY_INSIDE = /^-----BEGIN [A-Z ]*PRIVATE KEY/m
/** Every file that a search finds is opened, so most get only this much of a look. */
const START_BYTES = 4096
const WHOLE_BYTES = 1024 * 1024

function holdsField(text: string, field: RegExp): boolean {
  return text.split('\n').some((line) => {
    const values = [...line.matchAll(new RegExp(field, `${field.flags}g`))].map(([, value = '']) =>
      value.trim().replace(/^["']|["']$/g, ''),
    )
    // A comment may describe the field, or hold a token that still works.
    const isComment = /^\s*[#;]/.test(line)
    return holdsUrlCredential(line) || values.some((value) => (isComment ? looksRandom(value) : !isReference(value)))
  })
}

/** A cloud account's key, or Docker's logins, which are saved under any name. */
function isCredentialJson(text: string, isAnExample: boolean): boolean {
  if (!/^(\xef\xbb\xbf)?\s*\{/.test(text)) return false
  const [, value = ''] =
    (/"type"\s*:\s*"(service_account|authorized_user)"/.test(text)
      ? /"(?:private_key|refresh_token)"\s*:\s*"([^"]*)/.exec(text)
      : /"auths"\s*:\s*\{[^]*?"auth"\s*:\s*"([^"]+)/.exec(text)) ?? []
  return isAnExample ? /[\w+/]{60}/.test(value) : !isReference(value)
}

/** Globs are read as the lines of a .gitignore file in the project, or as absolute paths. */
function matcherOf(globs: string[], root: string, userHome: string): (path: string) => boolean {
  // No source may take back what another has named, so there is no negation.
  const patterns = globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => glob.replace(/^~(?=\/)/, plain(userHome)).replace(/^\.\//, '/'))
  if (patterns.length === 0) return () => false
  const rulesOf = (lines: string[]) => ignore({ allowRelativePaths: true }).add(lines)
  const anywhere = rulesOf(patterns)
  // In the project, the folders above it must not match: `tmp/` does not make all of /tmp/project secret.
  const underRoot = rulesOf(patterns.filter((glob) => liesIn(root, plain(glob))))
  const lists = (rules: typeof anywhere, name: string): boolean => name !== '' && rules.ignores(name)
  return (path) => {
    const fromTop = path.replace(/^\/+/, '')
    return liesIn(root, path)
      ? lists(anywhere, path.slice(plain(root).length + 1)) || lists(underRoot, fromTop)
      : lists(anywhere, fromTop)
  }
}

export const isExample = (path: string): boolean => EXAMPLE.test(plain(path).replace(COPY_ENDING, ''))

const SUSPECT_NAME = new RegExp(
  [...SECRET_NAMES, ...CREDENTIAL_FIELDS.map(({ name }) => name)].map(({ source }) => source).join('|'),
  'i',
)

/** A quick test of the path alone, which every file passes that is secret by its name or by `globs`, and its examples too. */
export function secretNameTest(globs: string[], root: string, userHome: string): (path: string) => boolean {
  const isListed = matcherOf(globs, root, userHome)
  return (path) => SUSPECT_NAME.test(path.replace(COPY_ENDING, '')) || (globs.length > 0 && isListed(plain(path)))
}

export interface SecretSources {
  root: string
  userHome: string
  /** Outrigger's own, which nothing lets through. */
  ownPlaces: string[]
  credentialPlaces: string[]
  /** `secretFiles`. */
  globs: string[]
  /** `allowSecretFiles`, and where those of them that are paths really lie. */
  allowedGlobs: string[]
  allowedPlaces: string[]
  /** The first bytes of a file, as latin1. Empty for anything else. */
  startOf(path: string, bytes: number): string
  isFolder(path: string): boolean
  isTracked(path: string): boolean
}

/** A file in a draft is judged by its own content, and by the path in the project that it `standsFor`. */
export function secrecyOf(sources: SecretSources): (realPath: string, standsFor?: string) => boolean {
  const { root, userHome } = sources
  const isListed = matcherOf(sources.globs, root, userHome)
  const isAllowed = matcherOf(sources.allowedGlobs, root, userHome)
  function within(places: string[]): (path: string) => boolean {
    const starts = places.map((place) => `${plain(place)}/`)
    return (path) => starts.some((start) => `${path}/`.startsWith(start))
  }
  const isOwn = within(sources.ownPlaces)
  const isInCredentialPlace = within(sources.credentialPlaces)
  const isInAllowedPlace = within(sources.allowedPlaces)

  return (realPath, standsFor = realPath) => {
    const path = plain(standsFor)
    if (isOwn(path) || isListed(path)) return true
    if (isAllowed(path) || isInAllowedPlace(path)) return false
    if (KEY_FOLDER.test(path) || isInCredentialPlace(path)) return true

    const original = path.replace(COPY_ENDING, '')
    const isAnExample = EXAMPLE.test(original)
    const isKeyFile = KEY_FILE.test(original)
    const field = CREDENTIAL_FIELDS.find(({ name }) => name.test(original))?.field
    const text = sources.startOf(realPath, field || isKeyFile ? WHOLE_BYTES : START_BYTES)
    if (PRIVATE_KEY_START.test(text) || (isKeyFile && PRIVATE_KEY_INSIDE.test(text))) return true
    if (isCredentialJson(text, isAnExample)) return true
    if (isAnExample) return false
    if (field) return holdsField(text, field)
    // A key that was committed by mistake, such as Rails's master.key, has no header that would give it away.
    if (isKeyFile && !PUBLIC_KEY_START.test(text)) return !sources.isFolder(realPath)
    // A folder named `.env` is a Python environment.
    return (
      SECRET_NAMES.some((name) => name.test(original)) && !sources.isFolder(realPath) && !sources.isTracked(realPath)
    )
  }
}
