// A question as lines of text, with a unified diff for a review.
import { structuredPatch } from 'diff'
import { say, t } from '@shared/i18n'
import type { Question } from '@shared/questions'
import type { FileDiff, PathState } from '@shared/views'
import { formatSize } from '../api/limits'
import type { Core } from '../app/core'

const DIFF_TIME_LIMIT_MS = 5000

export type Line = [style: 'bold' | 'red' | 'green' | 'cyan' | 'reset', text: string]

async function fileLines(core: Core, file: FileDiff): Promise<Line[]> {
  const { heading, oldText, newText } = await changeOf(core, file)
  const patch =
    oldText === undefined || newText === undefined
      ? undefined
      : structuredPatch('', '', oldText, newText, '', '', { context: 3, timeout: DIFF_TIME_LIMIT_MS })
  if (!patch)
    return [
      ['bold', heading],
      ['reset', t('cli.file.noDiff')],
    ]
  return [
    ['bold', heading],
    ...patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }): Line[] => [
      ['cyan', `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`],
      ...lines.map((line): Line => [line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'reset', line]),
    ]),
  ]
}

async function reviewLines(core: Core, files: FileDiff[]): Promise<Line[]> {
  const lines: Line[][] = []
  for (const file of files) lines.push(await fileLines(core, file))
  const lost = files.flatMap(({ before, after }) =>
    before.kind === 'file' && after.kind === 'absent' ? before.size : [],
  )
  if (lost.length > 0)
    lines.push([
      ['bold', t('cli.ask.lost', { count: lost.length, size: formatSize(lost.reduce((sum, size) => sum + size)) })],
    ])
  return lines.flat()
}

function approvalText({ title, subject }: Question & { kind: 'approval' }): string {
  if (subject.kind === 'command') return t('cli.ask.command', subject)
  return [say(title), ...(subject.kind === 'text' ? [subject.text] : subject.paths)].join('\n  ')
}

export async function linesOf(core: Core, question: Question): Promise<Line[]> {
  const from: Line[] = question.from ? [['cyan', t('cli.ask.from', { name: question.from })]] : []
  if (question.kind === 'question') {
    const options = question.options.map((option, index) => `${index + 1}. ${option}`)
    return [...from, ['bold', [question.text, ...options].join('\n  ')]]
  }
  const reasons = question.reasons.map((reason): Line => ['reset', say(reason)])
  if (question.kind === 'review') return [...from, ...(await reviewLines(core, question.files)), ...reasons]
  const warning: Line[] = question.warning ? [['bold', say(question.warning)]] : []
  return [...from, ['bold', approvalText(question)], ...reasons, ...warning]
}

interface FileChange {
  kind: 'moved' | 'new' | 'removed' | 'changed'
  heading: string
  /** Undefined for a side that is binary or too large to show. */
  oldText?: string
  newText?: string
}

/** One file's change in words, with the texts to compare. */
export async function changeOf(core: Core, { path, movedFrom, before, after }: FileDiff): Promise<FileChange> {
  const kind = movedFrom ? 'moved' : before.kind === 'absent' ? 'new' : after.kind === 'absent' ? 'removed' : 'changed'
  const isFolder = [before, after].some(
    (state) => state.kind === 'folder' || (state.kind === 'opaque' && state.isFolder),
  )
  const heading = t(`cli.file.${kind}`, { path: isFolder ? `${path}/` : path, from: movedFrom ?? '' })
  async function textOf(state: PathState): Promise<string | undefined> {
    if (state.kind === 'file') return core.storedText(state)
    if (state.kind === 'opaque') return undefined
    return state.kind === 'link' ? `→ ${state.target}\n` : ''
  }
  const [oldText, newText] = await Promise.all([textOf(before), textOf(after)])
  return { kind, heading, oldText, newText }
}
