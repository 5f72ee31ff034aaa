// What a tool's own settings and the sandbox make of a command, or of input to one.
import { phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import type { Decision } from './decision'
import { toolDecision } from './files'

const sandboxed: Decision = { verdict: 'allow', reason: phrase('policy.sandboxed') }

export function judgeEnabled(settings: Settings, tool: string): Decision[] {
  const isOff = settings.tools[tool]?.enabled === false
  return isOff ? [{ verdict: 'deny', reason: phrase('policy.disabled', { setting: `tools.${tool}.enabled` }) }] : []
}

/** `byRules` is what the command rules say of the line. `outsideFolder` is its working folder, if that is outside. */
export function judgeRun(settings: Settings, tool: string, byRules: Decision[], outsideFolder?: string): Decision[] {
  const lift = toolDecision(settings, tool, true) ?? (settings.sandbox.mode === 'workspace' ? sandboxed : undefined)
  const decisions = lift ? [lift, ...byRules.filter(({ byDefault }) => !byDefault)] : byRules
  if (outsideFolder === undefined) return decisions
  const asks: Decision = { verdict: 'ask', reason: phrase('policy.outsideFolder', { path: outsideFolder, tool }) }
  return [...decisions, toolDecision(settings, tool, false) ?? asks]
}

export function judgeInput(settings: Settings, tool: string, isSandboxed: boolean): Decision {
  return (
    toolDecision(settings, tool, true) ??
    (isSandboxed ? sandboxed : { verdict: 'ask', reason: phrase('policy.input', { tool }) })
  )
}
