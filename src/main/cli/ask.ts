// The window's questions, on a terminal.
import { createInterface, type Interface } from 'node:readline/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { styleText } from 'node:util'
import { structuredPatch } from 'diff'
import { say, t } from '@shared/i18n'
import type { Ask, Question } from '@shared/questions'
import type { Rule } from '@shared/trust'
import type { FileDiff, PathState } from '@shared/views'
import { formatSize } from '../api/limits'
import type { Core } from '../app/core'
import { printable } from './printable'
import { tell } from './report'

const DIFF_TIME_LIMIT_MS = 5000
const TYPE_AHEAD_MS = 50

function paint(style: 'bold' | 'red' | 'green' | 'cyan' | 'reset', line: string): void {
  process.stderr.write(`${styleText(style, printable(line), { stream: process.stderr })}\n`)
}

async function showFile(core: Core, { path, movedFrom, before, after }: FileDiff): Promise<void> {
  const kind = movedFrom ? 'moved' : before.kind === 'absent' ? 'new' : after.kind === 'absent' ? 'removed' : 'changed'
  const isFolder = before.kind === 'folder' || after.kind === 'folder'
  paint('bold', t(`cli.file.${kind}`, { path: isFolder ? `${path}/` : path, from: movedFrom ?? '' }))
  const textOf = async (state: PathState): Promise<string | undefined> =>
    state.kind === 'file' ? core.storedText(state) : state.kind === 'link' ? `→ ${state.target}\n` : ''
  const [oldText, newText] = await Promise.all([textOf(before), textOf(after)])
  const patch =
    oldText === undefined || newText === undefined
      ? undefined
      : structuredPatch('', '', oldText, newText, '', '', { context: 3, timeout: DIFF_TIME_LIMIT_MS })
  if (!patch) tell(t('cli.file.noDiff'))
  for (const { oldStart, oldLines, newStart, newLines, lines } of patch?.hunks ?? []) {
    paint('cyan', `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`)
    for (const line of lines) paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'reset', line)
  }
}

async function show(core: Core, question: Question): Promise<void> {
  tell('')
  if (question.from) paint('cyan', t('cli.ask.from', { name: question.from }))
  if (question.kind === 'question')
    return paint(
      'bold',
      [question.text, ...question.options.map((option, index) => `${index + 1}. ${option}`)].join('\n  '),
    )
  if (question.kind === 'review') {
    for (const file of question.files) await showFile(core, file)
    const lost = question.files.flatMap(({ before, after }) =>
      before.kind === 'file' && after.kind === 'absent' ? before.size : [],
    )
    if (lost.length > 0)
      paint('bold', t('cli.ask.lost', { count: lost.length, size: formatSize(lost.reduce((sum, size) => sum + size)) }))
  } else if (question.subject.kind === 'command') {
    paint('bold', t('cli.ask.command', question.subject))
  } else {
    const { title, subject } = question
    paint('bold', [say(title), ...(subject.kind === 'text' ? [subject.text] : subject.paths)].join('\n  '))
  }
  for (const reason of question.reasons) tell(say(reason))
  if (question.kind === 'approval' && question.warning) paint('bold', say(question.warning))
}

async function editRules(keyboard: Interface, rules: Rule[], signal: AbortSignal): Promise<Rule[]> {
  const edited: Rule[] = []
  for (const rule of rules) {
    const typed = keyboard.question(t(`cli.ask.rule.${rule.kind}`), { signal })
    keyboard.write(printable(rule.text).replaceAll('\n', ' '))
    edited.push({ ...rule, text: await typed })
  }
  return edited
}

/** `interrupt` is called for Ctrl+C, which sends no signal while a question reads the keyboard. */
export function askOnTerminal(core: Core, interrupt: () => void): Ask {
  return async (question, signal) => {
    await show(core, question)
    // What was typed before the question appeared must not answer it.
    process.stdin.setRawMode(true).resume()
    await sleep(TYPE_AHEAD_MS)
    const keyboard = createInterface({ input: process.stdin, output: process.stderr })
    keyboard.on('SIGINT', interrupt).on('close', interrupt)
    try {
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
        if (/^\s*y(es)?\s*$/i.test(typed)) return { allow: true }
        const refusal = /^\s*no?(?:[\s,:]+(.*))?$/i.exec(typed)
        if (refusal) return { allow: false, note: refusal[1] }
      }
    } finally {
      keyboard.off('close', interrupt).close()
    }
  }
}
