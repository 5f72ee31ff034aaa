import { phrase } from '@shared/i18n'
import type { PermissionKey, Settings } from '@shared/settings'
import type { FileAccess } from '../api/tool'
import type { Decision } from './decision'

export interface FileRequest {
  access: FileAccess
  /** Of the real path. */
  inside: boolean
}

const KEYS = { read: 'ReadFile', write: 'WriteFile', removeFile: 'RemoveFile', removeDir: 'RemoveDir' } as const

export function judgeFile(settings: Settings, { access, inside }: FileRequest): Decision {
  const key: PermissionKey = `${inside ? 'cwd' : 'global'}${KEYS[access]}`
  const verdict = settings.permissions[key]
  return {
    verdict,
    reason: phrase(`policy.${key}`, { setting: `permissions.${key}`, verdict }),
    guardsContent: access === 'read',
  }
}
