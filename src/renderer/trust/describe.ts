// Puts what a project brings along into words.
import { t } from '@shared/i18n'
import type { ToolDeclaration } from '@shared/ipc'
import { verdicts } from '@shared/settings'
import type { ProjectOffer } from '@shared/trust'
import { labelOf, valueName } from '../settings/names'

const groups = ['runs', 'grants', 'refused'] as const

interface Line {
  group: (typeof groups)[number]
  label: string
  values: string[]
  isCode: boolean
}

const RUNS = /^(shell|mcpServers|languageServers)\b/
const VERDICT = /^permissions\.|^tools\..*\.(autoExecute|outsideWorkspace)$/

function valuesOf(key: string, json: string): Pick<Line, 'values' | 'isCode'> {
  const value: unknown = JSON.parse(json)
  const verdict = value === true ? 'allow' : value === false ? 'ask' : verdicts.find((other) => other === value)
  if (VERDICT.test(key) && verdict) return { values: [valueName(verdict)], isCode: false }
  if (typeof value === 'boolean' || (key === 'sandbox.mode' && (value === 'off' || value === 'workspace')))
    return { values: [valueName(value)], isCode: false }
  const items: unknown[] = Array.isArray(value) && value.length > 0 ? value : [value]
  return { values: items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))), isCode: true }
}

export function describeOffer({ settings, files }: ProjectOffer, tools: ToolDeclaration[]) {
  const lines: Line[] = []
  for (const { key, value, refused } of settings) {
    const group = refused ? 'refused' : RUNS.test(key) ? 'runs' : 'grants'
    const line: Line = { group, label: labelOf(key, tools), ...valuesOf(key, value) }
    // The items of a list come one by one.
    const last = lines.at(-1)
    if (last?.group === group && last.label === line.label) last.values.push(...line.values)
    else lines.push(line)
  }
  if (files.length > 0) lines.push({ group: 'runs', label: t('ui.trust.files'), values: files, isCode: true })
  return groups
    .map((group) => ({ group, lines: lines.filter((line) => line.group === group) }))
    .filter((section) => section.lines.length > 0)
}
