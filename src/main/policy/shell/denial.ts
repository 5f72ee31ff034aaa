// Looks for denied commands, through whatever wraps them.
import { phrase } from '@shared/i18n'
import type { Decision } from '../decision'
import { isKnown, programOf, type Word } from './line'
import { denies } from './rules'
import { roughCommands } from './words'
import { innerOf } from './wrappers'

const MAX_COMMANDS = 200

/** It may hide a denied command, so `--yes` must not answer for it. */
export const unknowable = (deny: string[], command: string): Decision[] =>
  deny.length > 0 ? [{ verdict: 'ask', reason: phrase('shell.unknowable', { command }), personOnly: true }] : []

/** `commands` is the given one and all that it wraps. `scripts` are the lines that those hand to a shell. */
export function unwrap(deny: string[], words: Word[], input?: Word) {
  const commands: Word[][] = [words]
  const scripts: string[] = []
  const decisions: Decision[] = []
  const outer = words[0]?.text ?? ''
  for (const command of commands) {
    const [name] = command
    if (!name) continue
    for (const rule of deny) {
      const match = denies(rule, command)
      if (match === 'maybe') decisions.push(...unknowable(deny, outer))
      if (match === 'yes')
        decisions.push({ verdict: 'deny', reason: phrase('shell.denied', { command: name.text, rule }) })
    }
    const inner = innerOf(command, input)
    // `$HOME/bin/x` is x, whatever the folder.
    const isNamed = isKnown(name) || /^(\$\{?(HOME|PWD)\}?)(\/[\w.-]+)+$/.test(name.text)
    const isTooDeep = commands.length > MAX_COMMANDS
    if (!isNamed || isTooDeep || !inner.scripts.every(isKnown)) decisions.push(...unknowable(deny, outer))
    if (!isTooDeep) commands.push(...inner.commands)
    scripts.push(...inner.scripts.map(({ text }) => text))
  }
  return { commands, scripts, decisions }
}

/** For a line that is not understood. In PowerShell, a variable at the start of a statement is only a value. */
export function roughDenials(deny: string[], source: string, shell = 'bash'): Decision[] {
  const hasValues = /^(pwsh|powershell)$/.test(programOf(shell))
  return roughCommands(source).flatMap((words) => {
    if (hasValues && words[0]?.kind === 'dynamic' && !/&\s*\$/.test(source)) return []
    const { decisions, scripts } = unwrap(deny, words)
    const starts = scripts.length > 0 ? words.map((_, at) => words.slice(at)).slice(1, MAX_COMMANDS) : []
    const inner = starts.flatMap((start) => unwrap(deny, start).decisions)
    return [...decisions, ...inner.filter(({ verdict }) => verdict === 'deny')]
  })
}
