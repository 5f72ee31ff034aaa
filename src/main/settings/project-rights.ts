// Which settings a project may give, with trust and without.
import { verdicts, type Settings } from '@shared/settings'
import { keyOf, type Value } from './layers'

/** It can only take rights away, so it applies without trust. */
export const onlyRestricts = (item: Value): boolean =>
  ['commands.deny', 'secretFiles'].includes(keyOf(item)) ||
  (item.value === 'deny' && ['permissions', 'tools'].includes(item.path[0] ?? ''))

const strictnessOf = (value: unknown): number =>
  verdicts.findIndex((verdict) => verdict === (value === true ? 'allow' : value === false ? 'ask' : value))

const USERS_ALONE = [
  'providers',
  'imageModel',
  'webSearch',
  'browser',
  'computer',
  'editor',
  'locale',
  'additionalDirectories',
  'allowSecretFiles',
  'undo',
  'maxCost',
]

/** What reaches beyond the project is the user's to grant, whatever they trust. */
export function isRefusedToProjects({ path, value }: Value, own: Settings): boolean {
  const [section, name = '', field] = path
  const loosens = (usersValue: unknown): boolean => strictnessOf(value) < strictnessOf(usersValue)
  if (USERS_ALONE.includes(section ?? '')) return true
  if (section === 'sandbox') return name !== 'mode' || (value === 'off' && own.sandbox.mode !== 'off')
  if (section === 'permissions') return name.startsWith('global') && loosens(Reflect.get(own.permissions, name))
  return section === 'tools' && field === 'outsideWorkspace' && loosens(own.tools[name]?.outsideWorkspace ?? 'ask')
}
