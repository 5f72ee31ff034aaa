// Judges a command, and all that it wraps, by the `deny` rules.
import { phrase } from '@shared/i18n'
import type { Decision } from '../decision'
import { isKnown, programOf, type Word } from './line'
import { denies } from './rules'
import { roughCommands } from './words'
import { MAX_COMMANDS, unwrap, type Unwrapped } from './wrappers'

/** A command that cannot be known may hide a denied one, so `--yes` must not answer for it. */
export const unknowable = (deny: string[], command: string): Decision[] =>
  deny.length > 0 ? [{ verdict: 'ask', reason: phrase('shell.unknowable', { command }), personOnly: true }] : []

/** `$HOME/bin/x` is x, whatever the folder. */
const isNamed = (name: Word): boolean => isKnown(name) || /^(\$\{?(HOME|PWD)\}?)(\/[\w.-]+)+$/.test(name.text)

export function judgeDenials(deny: string[], { commands, scripts, isTooDeep }: Unwrapped): Decision[] {
  const decisions: Decision[] = []
  let isUnknown = isTooDeep || !scripts.every(isKnown)
  for (const command of commands) {
    const [name] = command
    if (!name) continue
    isUnknown ||= !isNamed(name)
    for (const rule of deny) {
      const match = denies(rule, command)
      isUnknown ||= match === 'maybe'
      if (match === 'yes')
        decisions.push({ verdict: 'deny', reason: phrase('shell.denied', { command: name.text, rule }) })
    }
  }
  return isUnknown ? [...decisions, ...unknowable(deny, commands[0]?.[0]?.text ?? '')] : decisions
}

/** Guesses at the denied commands in a line that does not parse. In PowerShell, a variable at the start of a statement is only a value. */
export function roughDenials(deny: string[], source: string, shell = 'bash'): Decision[] {
  const hasValues = /(^pwsh|powershell)$/.test(programOf(shell))
  return roughCommands(source).flatMap((words) => {
    if (hasValues && words[0]?.kind === 'dynamic' && !/&\s*\$/.test(source)) return []
    const unwrapped = unwrap(words)
    const starts = unwrapped.scripts.length > 0 ? words.map((_, at) => words.slice(at)).slice(1, MAX_COMMANDS) : []
    const inner = starts.flatMap((start) => judgeDenials(deny, unwrap(start)))
    return [...judgeDenials(deny, unwrapped), ...inner.filter(({ verdict }) => verdict === 'deny')]
  })
}
