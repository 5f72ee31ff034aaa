import type { Check } from './channels/doctor'
import { say, t } from './i18n'

export const problemsIn = (checks: Check[]): number =>
  checks.flatMap(({ findings }) => findings).filter(({ level }) => level === 'error').length

export function verdictOf(checks: Check[]): string {
  const count = problemsIn(checks)
  return count > 0 ? t('doctor.problems', { count }) : t('doctor.sound')
}

/** What the command prints. */
export function reportOf(checks: Check[]): string {
  const lines = checks.flatMap(({ topic, findings }) => [
    t(`doctor.topic.${topic}`),
    ...findings.flatMap(({ level, text, fix }) => [
      `  [${t(`doctor.level.${level}`)}] ${say(text)}`,
      ...(fix ? [`    → ${say(fix)}`] : []),
    ]),
  ])
  return [...lines, '', verdictOf(checks)].join('\n')
}
