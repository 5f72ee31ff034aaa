// Where other agents keep their MCP servers, and how each writes one.
import { join, resolve } from 'node:path'
import type { McpOffer } from '@shared/channels/mcp'
import { isObject, listOf, mapValues, type Json } from '../settings/file'
import { codexFolder, userHome } from '../settings/other-agents'
import { readVariable } from '../settings/variables'

export interface AgentFile extends Pick<McpOffer, 'agent' | 'file' | 'scope'> {
  /** The file's servers by name, in the shape that `readEntry` knows. */
  serversIn: (content: Json) => Json
}

const objectOf = (value: unknown): Json => (isObject(value) ? value : {})

const mapServers = (servers: unknown, change: (server: Json, name: string) => Json): Json =>
  mapValues(servers, (server, name) => change(objectOf(server), name))

const inSeconds = (ms: unknown): unknown => (typeof ms === 'number' ? ms / 1000 : ms)

const plain = ({ mcpServers }: Json): Json => objectOf(mcpServers)

const fromClaudeCode = ({ mcpServers, disabledMcpServers }: Json): Json =>
  mapServers(mcpServers, (server, name) => ({
    ...server,
    timeout: inSeconds(server.timeout),
    disabled: server.disabled === true || listOf(disabledMcpServers).includes(name),
  }))

/** Codex names variables in keys of their own, where others write `${NAME}`. */
const fromCodex = (content: Json): Json =>
  mapServers(content.mcp_servers, (server) => {
    const { env, env_vars, http_headers, env_http_headers, bearer_token_env_var: token, ...rest } = server
    const { tool_timeout_sec: timeout, disabled_tools: excludeTools, ...others } = rest
    const passed = listOf(env_vars).map((variable) => String(isObject(variable) ? variable.name : variable))
    return {
      ...others,
      timeout,
      excludeTools,
      env: { ...Object.fromEntries(passed.map((name) => [name, `\${${name}:-}`])), ...objectOf(env) },
      headers: {
        ...objectOf(http_headers),
        ...mapValues(env_http_headers, (name) => `\${${String(name)}:-}`),
        ...(typeof token === 'string' && { Authorization: `Bearer \${${token}}` }),
      },
    }
  })

/** Gemini CLI also fills in `$NAME`, in any string. */
function withBraces(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(/\$([A-Za-z_]\w*)/g, '$${$1}')
  if (Array.isArray(value)) return value.map(withBraces)
  return isObject(value) ? mapValues(value, withBraces) : value
}

function fromGemini({ mcpServers, mcp }: Json): Json {
  const { allowed, excluded } = objectOf(mcp)
  return mapServers(withBraces(mcpServers), (server, name) => ({
    ...server,
    url: server.httpUrl ?? server.url,
    timeout: inSeconds(server.timeout),
    disabled: listOf(excluded).includes(name) || (Array.isArray(allowed) && !allowed.includes(name)),
  }))
}

const fromVsCode = ({ servers }: Json): Json => objectOf(servers)

function applicationData(home: string): string {
  if (process.platform === 'darwin') return join(home, 'Library', 'Application Support')
  if (process.platform === 'win32') return readVariable('APPDATA') ?? join(home, 'AppData', 'Roaming')
  return readVariable('XDG_CONFIG_HOME') ?? join(home, '.config')
}

/** The user's own files come first, so that a server in several is offered from there. */
export function agentFiles(root?: string): AgentFile[] {
  const home = userHome()
  const data = applicationData(home)
  const vsCode = join(data, 'Code', 'User')
  const claude = join(readVariable('CLAUDE_CONFIG_DIR') ?? home, '.claude.json')
  const cline = join('settings', 'cline_mcp_settings.json')
  type Row = [agent: string, file: string, serversIn: AgentFile['serversIn']]
  const filesOf = (scope: AgentFile['scope'], rows: Row[]): AgentFile[] =>
    rows.map(([agent, file, serversIn]) => ({ agent, file, scope, serversIn }))

  const own = filesOf('user', [
    ['Claude Code', claude, fromClaudeCode],
    ['Claude Desktop', join(data, 'Claude', 'claude_desktop_config.json'), plain],
    ['Codex', join(codexFolder(), 'config.toml'), fromCodex],
    ['Cursor', join(home, '.cursor', 'mcp.json'), plain],
    ['VS Code', join(vsCode, 'mcp.json'), fromVsCode],
    ['Cline', readVariable('CLINE_MCP_SETTINGS_PATH') ?? join(home, '.cline', 'data', cline), plain],
    ['Cline', join(vsCode, 'globalStorage', 'saoudrizwan.claude-dev', cline), plain],
    ['Gemini CLI', join(home, '.gemini', 'settings.json'), fromGemini],
  ])
  if (root === undefined) return own
  // On Windows a project's key may have forward slashes.
  const ofProject = ({ projects }: Json): Json =>
    fromClaudeCode(objectOf(Object.entries(objectOf(projects)).find(([folder]) => resolve(folder) === root)?.[1]))
  const inProject = filesOf('project', [
    ['Codex', join(root, '.codex', 'config.toml'), fromCodex],
    ['Cursor', join(root, '.cursor', 'mcp.json'), plain],
    ['VS Code', join(root, '.vscode', 'mcp.json'), fromVsCode],
    ['Gemini CLI', join(root, '.gemini', 'settings.json'), fromGemini],
  ])
  return [
    ...own,
    ...filesOf('local', [['Claude Code', claude, ofProject]]),
    ...inProject.filter(({ file }) => !own.some((other) => other.file === file)),
  ]
}
