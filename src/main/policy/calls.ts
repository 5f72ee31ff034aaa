// What the settings, the saved rules and the sandbox decide about each need of a call.
import { phrase, type Phrase } from '@shared/i18n'
import type { PermissionKey, Settings } from '@shared/settings'
import type { Rule } from '@shared/trust'
import type { FileAccess, Need, Tool } from '../api/tool'
import { changesNothing, type Decision } from './decision'

export interface FileRequest {
  tool: string
  access: FileAccess
  /** Real and absolute. */
  path: string
  shown: string
  inside: boolean
  /** A secret to read, or a protected path to change. */
  isSensitive: boolean
  /** A saved rule covers it, or a result named it as its full output. */
  isGranted: boolean
}

const KEYS = { read: 'ReadFile', write: 'WriteFile', removeFile: 'RemoveFile', removeDir: 'RemoveDir' } as const

/** The tool's own setting for the inside or the outside of the project, if it has one. */
function toolDecision(settings: Settings, tool: string, inside: boolean): Decision | undefined {
  const name = inside ? 'autoExecute' : 'outsideWorkspace'
  // Claude Code's rules can deny every tool of an MCP server.
  const ofServer = tool.replace(/^(mcp__.+?__).*/, '$1*')
  const key = settings.tools[ofServer]?.[name] === 'deny' ? ofServer : tool
  const verdict = settings.tools[key]?.[name]
  return verdict && { verdict, reason: phrase(`policy.${name}`, { setting: `tools.${key}.${name}`, verdict }) }
}

/** The first of these decides: any `deny`, what always asks, the tool's own setting, the permission key. */
export function judgeFile(settings: Settings, request: FileRequest): Decision {
  const { tool, access, path, shown, inside, isSensitive, isGranted } = request
  const key: PermissionKey = `${inside ? 'cwd' : 'global'}${KEYS[access]}`
  const verdict = settings.permissions[key]
  const byKey: Decision = { verdict, reason: phrase(`policy.${key}`, { setting: `permissions.${key}`, verdict }) }
  const byTool = toolDecision(settings, tool, inside)

  const denial = [byKey, byTool].find((decision) => decision?.verdict === 'deny')
  if (denial) return denial
  if (access !== 'read') {
    return isSensitive
      ? { verdict: 'ask', reason: phrase('policy.protected', { path: shown }), personOnly: true }
      : (byTool ?? { ...byKey, isPlainEdit: key === 'cwdWriteFile' })
  }
  if (isSensitive)
    return { verdict: 'ask', reason: phrase('policy.secret', { path: shown }), guardsContent: true, readsSecret: true }
  if (isGranted && !inside)
    return { verdict: 'allow', reason: phrase('policy.granted', { path: shown }), guardsContent: true }
  return { ...(byTool ?? byKey), guardsContent: true, rule: inside ? undefined : { kind: 'read', text: path } }
}

/** A change inside a draft is reviewed when the draft is applied. A `deny`, a protected path and a secret stand. */
export const sparedInDraft = (decision: Decision): Decision =>
  decision.verdict === 'ask' && !decision.personOnly && !decision.guardsContent
    ? { verdict: 'allow', reason: phrase('fence.inDraft') }
    : decision

const sandboxed: Decision = { verdict: 'allow', reason: phrase('policy.sandboxed') }

export function judgeEnabled(settings: Settings, tool: Pick<Tool, 'name' | 'offBy'>): Decision[] {
  const setting = settings.tools[tool.name]?.enabled === false ? `tools.${tool.name}.enabled` : tool.offBy?.(settings)
  return setting ? [{ verdict: 'deny', reason: phrase('policy.disabled', { setting }) }] : []
}

/** `byRules` is what the command rules say of the line. */
export function judgeRun(settings: Settings, tool: string, byRules: Decision[]): Decision[] {
  const override = toolDecision(settings, tool, true) ?? (settings.sandbox.mode === 'workspace' ? sandboxed : undefined)
  return override
    ? [{ ...override, onlyReads: changesNothing(byRules) }, ...byRules.filter(({ byDefault }) => !byDefault)]
    : byRules
}

/** Code is a command that no rule can read. */
export const judgeCode = (settings: Settings, tool: string): Decision[] =>
  judgeRun(settings, tool, [
    { verdict: 'ask', reason: phrase('policy.code', { setting: `tools.${tool}.autoExecute` }), byDefault: true },
  ])

export const judgeOutsideFolder = (settings: Settings, tool: string, path: string): Decision =>
  toolDecision(settings, tool, false) ?? { verdict: 'ask', reason: phrase('policy.outsideFolder', { path, tool }) }

export function judgeInput(settings: Settings, tool: string, isSandboxed: boolean): Decision {
  return (
    toolDecision(settings, tool, true) ??
    (isSandboxed ? sandboxed : { verdict: 'ask', reason: phrase('policy.input', { tool }) })
  )
}

const byRule = (rule: Rule, saved: Rule[], reason: Phrase): Decision =>
  saved.some(({ kind, text }) => kind === rule.kind && text === rule.text)
    ? { verdict: 'allow', reason: phrase('policy.granted', { path: rule.text }) }
    : { verdict: 'ask', reason, rule }

export const judgeAction = (settings: Settings, tool: string, saved: Rule[]): Decision =>
  toolDecision(settings, tool, true) ??
  byRule({ kind: 'tool', text: tool }, saved, phrase('policy.action', { setting: `tools.${tool}.autoExecute` }))

/** What the user allowed for a name was not meant for a private address behind it, so only that address's rule counts. */
export function judgeHost(settings: Settings, tool: string, need: Need & { kind: 'host' }, saved: Rule[]): Decision {
  const { host, privateAddress: address } = need
  const byTool = toolDecision(settings, tool, true)
  if (byTool && (address === undefined || byTool.verdict !== 'allow')) return byTool
  const reason =
    address === undefined ? phrase('policy.host', { host, tool }) : phrase('policy.privateHost', { host, address })
  return byRule({ kind: 'host', text: address ?? host }, saved, reason)
}

/** Outrigger's own data needs no permission, unless the tool's setting or the call itself asks for one. */
export function judgeOwn(settings: Settings, tool: string, confirm?: Phrase): Decision[] {
  const byTool = toolDecision(settings, tool, true)
  return [...(byTool ? [byTool] : []), ...(confirm ? [{ verdict: 'ask' as const, reason: confirm }] : [])]
}
