// What a tool's own settings and the sandbox make of a command, or of input to one.
import { phrase, type Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import type { Rule } from '@shared/trust'
import type { Need, Tool } from '../api/tool'
import { changesNothing, type Decision } from './decision'
import { toolDecision } from './files'

const sandboxed: Decision = { verdict: 'allow', reason: phrase('policy.sandboxed') }

export function judgeEnabled(settings: Settings, tool: Pick<Tool, 'name' | 'offBy'>): Decision[] {
  const setting = settings.tools[tool.name]?.enabled === false ? `tools.${tool.name}.enabled` : tool.offBy?.(settings)
  return setting ? [{ verdict: 'deny', reason: phrase('policy.disabled', { setting }) }] : []
}

/** `byRules` is what the command rules say of the line. */
export function judgeRun(settings: Settings, tool: string, byRules: Decision[]): Decision[] {
  const lift = toolDecision(settings, tool, true) ?? (settings.sandbox.mode === 'workspace' ? sandboxed : undefined)
  return lift
    ? [{ ...lift, onlyReads: changesNothing(byRules) }, ...byRules.filter(({ byDefault }) => !byDefault)]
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
