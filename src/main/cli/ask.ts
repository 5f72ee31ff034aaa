// The window's questions, on a terminal.
import type { Interface } from 'node:readline/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { styleText } from 'node:util'
import { t } from '@shared/i18n'
import type { Ask } from '@shared/questions'
import type { Rule } from '@shared/trust'
import type { Core } from '../app/core'
import { isYes, printable, withKeyboard } from './console'
import { linesOf } from './question-text'
import { tell } from './report'

const TYPE_AHEAD_MS = 50

async function editRules(keyboard: Interface, rules: Rule[], signal: AbortSignal): Promise<Rule[]> {
  const edited: Rule[] = []
  for (const rule of rules) {
    const typed = keyboard.question(t(`cli.ask.rule.${rule.kind}`), { signal })
    keyboard.write(printable(rule.text).replaceAll('\n', ' '))
    edited.push({ ...rule, text: await typed })
  }
  return edited
}

export function askOnTerminal(core: Core, interrupt: () => void): Ask {
  return async (question, signal) => {
    tell('')
    for (const [style, line] of await linesOf(core, question))
      process.stderr.write(`${styleText(style, printable(line), { stream: process.stderr })}\n`)
    // What was typed before the question appeared must not answer it.
    process.stdin.setRawMode(true).resume()
    await sleep(TYPE_AHEAD_MS)
    return withKeyboard(interrupt, async (keyboard) => {
      if (question.kind === 'question') {
        const typed = (await keyboard.question(t('cli.ask.question'), { signal })).trim()
        return typed ? { allow: true, text: question.options[Number(typed) - 1] ?? typed } : { allow: false }
      }
      for (;;) {
        const rules = question.kind === 'approval' ? question.rules : undefined
        const typed = await keyboard.question(t(rules ? 'cli.ask.approvalOrRule' : `cli.ask.${question.kind}`), {
          signal,
        })
        if (rules && /^\s*a(lways)?\s*$/i.test(typed))
          return { allow: true, rules: await editRules(keyboard, rules, signal) }
        if (isYes(typed)) return { allow: true }
        const refusal = /^\s*no?(?:[\s,:]+(.*))?$/i.exec(typed)
        if (refusal) return { allow: false, note: refusal[1] }
      }
    })
  }
}
