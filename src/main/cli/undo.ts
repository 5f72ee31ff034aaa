// `outrigger undo` and `outrigger redo`.
import { createInterface } from 'node:readline/promises'
import { UsageError, UserError } from '@shared/errors'
import { say, t } from '@shared/i18n'
import type { Direction } from '@shared/undo'
import type { Change } from '../api/files'
import type { Core } from '../app/core'
import { briefCommand, type UndoPlan } from '../app/undo'
import { withoutImpliedFolders } from '../workspace/describe'
import { isWithin, lstatIfPresent, realPath, showPath } from '../workspace/paths'
import { projectOf, withCore } from './core'
import { parseFlags } from './flags'
import { isYes } from './keyboard'
import { printable } from './printable'
import { tell } from './report'

const OPTIONS = {
  'dry-run': { type: 'boolean' },
  except: { type: 'string', multiple: true },
  yes: { type: 'boolean' },
} as const

type Flags = ReturnType<typeof parseFlags<typeof OPTIONS>>['values']

/** A line break in a file's name or in a command must not pass for another line of the list. */
const oneLine = (line: string): string => printable(line).replaceAll('\n', '␊')
const indent = (line: string): string => `  ${line}`

function describe({ root, undo, changes }: UndoPlan, except: string[]): string[] {
  const conflicts = new Set(undo.conflicts)
  function lineOf({ path: real, before, after }: Change): [string, string] {
    const path = showPath(root, real)
    const action = before.kind === 'absent' ? 'restore' : after.kind === 'absent' ? 'remove' : 'change'
    const isFolder = (action === 'remove' ? before : after).kind === 'folder'
    return [
      path,
      indent(t(`undo.cli.${conflicts.has(path) ? 'conflict' : action}`, { path: isFolder ? `${path}/` : path })),
    ]
  }
  const lines = new Map(withoutImpliedFolders(changes).map(lineOf))
  const ofCommands = new Set(undo.commands.flatMap(({ paths }) => paths))
  return [
    ...undo.turns.map(({ title, startedAt }) =>
      t(`undo.cli.turn.${undo.direction}`, { title, date: new Date(startedAt).toLocaleString('sv').slice(0, -3) }),
    ),
    ...(changes.length === 0 ? [indent(t('undo.cli.noChanges'))] : []),
    ...[...lines].flatMap(([path, line]) => (ofCommands.has(path) ? [] : line)),
    ...undo.commands.flatMap(({ command, paths }) => [
      t('undo.cli.command', { command: briefCommand(command) }),
      ...paths.flatMap((path) => lines.get(path) ?? []),
    ]),
    ...except.map((path) => t('undo.cli.leftOut', { path: showPath(root, path) })),
    ...(undo.notCovered.length > 0 ? [t('undo.cli.notCovered'), ...undo.notCovered.map(say).map(indent)] : []),
  ]
}

/** From the current folder, as a shell completes it, or else from the project, as the list shows it. */
function placeOf(root: string, given: string): string {
  const [fromHere, fromRoot] = [realPath(process.cwd(), '.'), root].map((base) => realPath(base, given, { link: true }))
  return fromHere && isWithin(root, fromHere) && lstatIfPresent(fromHere) ? fromHere : (fromRoot ?? given)
}

async function agrees(): Promise<boolean> {
  const keyboard = createInterface({ input: process.stdin, output: process.stderr })
  // Ctrl+C and Ctrl+D reject the question.
  const typed = await keyboard.question(t('undo.cli.ask')).catch(() => '')
  keyboard.close()
  return isYes(typed)
}

async function take(core: Core, direction: Direction, flags: Flags): Promise<number> {
  for (const note of core.recovered) tell(say(note))
  const { root } = projectOf(core, flags.project)
  const except = (flags.except ?? []).map((path) => placeOf(root, path))
  const plan = await core.undo.plan(direction, [core.undo.next(root, direction)], except)
  console.log(describe(plan, except).map(oneLine).join('\n'))
  const { conflicts, commands } = plan.undo
  if (conflicts.length > 0) throw new UserError('undo.cli.conflicts', { paths: conflicts.join(', ') })
  if (flags['dry-run']) {
    console.log(t('undo.cli.dryRun'))
    return 0
  }
  const asks = commands.length > 0 && !flags.yes && process.stdin.isTTY && process.stderr.isTTY
  if (asks && !(await agrees())) throw new UserError('undo.cli.declined')
  await core.undo.apply(plan)
  console.log(t(`undo.cli.done.${direction}`))
  return 0
}

export async function undo(direction: Direction, args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, OPTIONS)
  if (positionals.length > 0) throw new UsageError('undo.cli.noPath', { direction })
  return withCore((core) => take(core, direction, values))
}
