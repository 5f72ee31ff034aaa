import { phrase } from '@shared/i18n'
import type { PermissionKey, Settings } from '@shared/settings'
import type { FileAccess } from '../api/tool'
import type { Decision } from './decision'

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
export function toolDecision(settings: Settings, tool: string, inside: boolean): Decision | undefined {
  const name = inside ? 'autoExecute' : 'outsideWorkspace'
  const verdict = settings.tools[tool]?.[name]
  return verdict && { verdict, reason: phrase(`policy.${name}`, { setting: `tools.${tool}.${name}`, verdict }) }
}

/** In this order: any `deny`, what always asks, the tool's own setting, the permission key. */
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
  if (isSensitive) return { verdict: 'ask', reason: phrase('policy.secret', { path: shown }), guardsContent: true }
  if (isGranted && !inside)
    return { verdict: 'allow', reason: phrase('policy.granted', { path: shown }), guardsContent: true }
  return { ...(byTool ?? byKey), guardsContent: true, rule: inside ? undefined : { kind: 'read', text: path } }
}
