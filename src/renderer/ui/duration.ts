import { formats } from './locale'

const seconds = new Intl.NumberFormat(formats, {
  style: 'unit',
  unit: 'second',
  unitDisplay: 'narrow',
  maximumFractionDigits: 1,
})

export function formatDuration(ms: number): string {
  if (ms < 60_000) return seconds.format(ms / 1000)
  const whole = Math.round(ms / 1000)
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].slice(whole < 3600 ? 1 : 0)
  return parts.map((part, index) => String(part).padStart(index === 0 ? 1 : 2, '0')).join(':')
}
