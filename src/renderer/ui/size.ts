import { t } from '@shared/i18n'
import { formats } from './locale'

export function formatSize(bytes: number): string {
  if (bytes < 1000) return t('ui.bytes', { count: bytes })
  const [unit, factor] = bytes < 1e6 ? ['kilobyte', 1e3] : bytes < 1e9 ? ['megabyte', 1e6] : ['gigabyte', 1e9]
  return (bytes / factor).toLocaleString(formats, { style: 'unit', unit, maximumFractionDigits: 1 })
}
