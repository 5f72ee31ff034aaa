// The package managers that a line may download with, and where each keeps its cache.
import { join } from 'node:path'
import { allSteps, programOf, textsOf, type Line } from './line'
import { unwrap } from './wrappers'

/** The user's folders, from which a cache's usual place follows. */
interface UserFolders {
  home: string
  /** The system's place for caches. */
  cache: string
  /** `~/.cache`, which some programs use on macOS too. */
  xdgCache: string
  /** The system's place for programs' data. */
  data: string
  env: Record<string, string | undefined>
  userId: number
}

export interface Installer {
  name: string
  /** Matches a command that may download packages, with its options left out. */
  downloads: RegExp
  caches(folders: UserFolders): string[]
  /** With these it soon gives up on a host that is blocked. */
  fewRetries?: Record<string, string>
}

const NPM_RETRIES = { npm_config_fetch_retries: '0' }

const INSTALLERS: Installer[] = [
  {
    name: 'npm',
    downloads: /^npx |^npm (\S+ )?(install|i|ci|add|update|up|create|init|exec|x|view|info|outdated|audit|dedupe) /,
    caches: ({ home, env }) => [env.npm_config_cache ?? join(home, '.npm')],
    fewRetries: NPM_RETRIES,
  },
  {
    name: 'pnpm',
    downloads: /^pnpx |^pnpm (\S+ )?(install|i|add|update|up|create|dlx|fetch|view|outdated|audit|dedupe) /,
    caches: ({ home, cache, data, env, userId }) => [
      join(env.PNPM_HOME ?? join(data, 'pnpm'), 'store'),
      join(cache, 'pnpm'),
      join(env.XDG_STATE_HOME ?? join(home, '.local/state'), 'pnpm'),
      `/tmp/pnpm-store-operation-locks-${userId}`,
    ],
    fewRetries: { ...NPM_RETRIES, pnpm_config_fetch_retries: '0' },
  },
  {
    name: 'yarn',
    downloads: /^yarn $|^yarn (workspace \S+ )?(install|add|up|upgrade|create|dlx|info|outdated) /,
    caches: ({ home, cache, env }) => [env.YARN_CACHE_FOLDER ?? join(cache, 'yarn'), join(home, '.yarn/berry')],
  },
  {
    name: 'bun',
    downloads: /^bunx |^bun (install|i|add|update|create|x) /,
    caches: ({ home, env }) => [env.BUN_INSTALL_CACHE_DIR ?? join(home, '.bun/install/cache')],
  },
  {
    name: 'pip',
    downloads: /^(python[\d.]* )?pip[\d.]* (install|download|wheel) /,
    caches: ({ cache, env }) => [env.PIP_CACHE_DIR ?? join(cache, 'pip')],
    // Without one retry, pip does not say that it could not connect.
    fewRetries: { PIP_RETRIES: '1' },
  },
  {
    name: 'uv',
    downloads: /^uvx? /,
    caches: ({ xdgCache, env }) => [env.UV_CACHE_DIR ?? join(xdgCache, 'uv')],
    fewRetries: { UV_HTTP_RETRIES: '0' },
  },
  {
    name: 'poetry',
    downloads: /^poetry (install|add|update|lock|sync) /,
    caches: ({ cache, env }) => [env.POETRY_CACHE_DIR ?? join(cache, 'pypoetry')],
  },
  {
    name: 'cargo',
    downloads: /^cargo /,
    caches: ({ home, env }) => ['registry', 'git'].map((name) => join(env.CARGO_HOME ?? join(home, '.cargo'), name)),
    fewRetries: { CARGO_NET_RETRY: '0' },
  },
  {
    name: 'go',
    downloads: /^go /,
    caches({ home, cache, env }) {
      const packages = join(env.GOPATH?.split(':')[0] || join(home, 'go'), 'pkg')
      return [env.GOMODCACHE ?? join(packages, 'mod'), join(packages, 'sumdb'), env.GOCACHE ?? join(cache, 'go-build')]
    },
  },
]

export function installersIn({ steps }: Line): Installer[] {
  const commands = allSteps(steps)
    .flatMap((step) => (step.kind === 'command' ? unwrap(step.words).commands : []))
    .map(textsOf)
    .map(([name = '', ...args]) => `${[programOf(name), ...args.filter((arg) => !arg.startsWith('-'))].join(' ')} `)
  return INSTALLERS.filter(({ downloads }) => commands.some((command) => downloads.test(command)))
}

export function cachesOf(
  { caches }: Installer,
  user: Pick<UserFolders, 'home' | 'env' | 'userId'>,
  platform: string,
): string[] {
  const { home, env } = user
  const xdgCache = env.XDG_CACHE_HOME ?? join(home, '.cache')
  const isMac = platform === 'darwin'
  const data = env.XDG_DATA_HOME ?? join(home, isMac ? 'Library' : '.local/share')
  return caches({ ...user, xdgCache, data, cache: isMac ? join(home, 'Library/Caches') : xdgCache })
}
