import { UserError } from '@shared/errors'
import type { McpServerSettings } from '@shared/settings'

/** Fills in `${NAME}` and `${NAME:-default}`. `secrets` are the values that must not be shown. */
export function expand(
  settings: McpServerSettings,
  variables: NodeJS.ProcessEnv,
): McpServerSettings & { secrets: string[] } {
  const secrets: string[] = []
  const fill = (text: string): string =>
    text.replace(/\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
      const set = Object.hasOwn(variables, name) ? variables[name] : undefined
      const value = set || (fallback ?? set)
      if (value === undefined) throw new UserError('mcp.unsetVariable', { name })
      secrets.push(value)
      return value
    })
  const fillAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]))

  const { command, cwd, url } = settings
  const env = fillAll(settings.env)
  const headers = fillAll(settings.headers)
  // A server may print a token without the word before it, and the log goes line by line.
  secrets.push(
    ...Object.values(env).flatMap((value) => value.split(/\r?\n/)),
    ...Object.values(headers).flatMap((value) => [value, ...value.split(/\s+/).slice(1)]),
  )
  return {
    ...settings,
    env,
    headers,
    secrets,
    command: command && fill(command),
    args: settings.args.map(fill),
    cwd: cwd && fill(cwd),
    url: url && fill(url),
  }
}
