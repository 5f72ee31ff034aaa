// `outrigger undo` and `outrigger redo`.
import { resolve } from 'node:path'
import { UsageError, UserError } from '@shared/errors'
import { phrase, say, t } from '@shared/i18n'
import { briefCommand, type Direction } from '@shared/undo'
import type { Change } from '../api/files'
import type { Core } from '../app/core'
import { withoutImpliedFolders } from '../changes/describe'
import { gitFolderOf } from '../changes/review/state'
import type { ListedTurn, UndoPlan } from '../changes/undo'
import { CannotUndo } from '../changes/undo/plan'
import { listPaths, showPath } from '../workspace/paths'
import { confirms, isAttended, printableLine } from './console'
import { dateOf, indent, printLines, statusLine } from './report'
import { parseFlags, placeOf, projectOf, withCore } from './subcommand'

const OPTIONS = {
  'dry-run': { type: 'boolean' },
  except: { type: 'string', multiple: true },
  yes: { type: 'boolean' },
  list: { type: 'boolean' },
  turn: { type: 'string' },
} as const

type Flags = ReturnType<typeof parseFlags<typeof OPTIONS>>['values']

/** A repository is one line, and not one for each of its files. */
const withinRepository = (path: string): string => gitFolderOf(path) ?? path

function describe({ root, undo, changes, safeguards }: UndoPlan, except: string[]): string[] {
  const conflicts = new Set(undo.conflicts)
  const byPath = new Map(changes.map((change) => [showPath(root, change.path), change]))
  function lineOf({ path: real }: Change): [string, string] {
    const path = withinRepository(showPath(root, real))
    const { before, after } = byPath.get(path) ?? {}
    const action = before?.kind === 'absent' ? 'restore' : after?.kind === 'absent' ? 'remove' : 'change'
    const state = action === 'remove' ? before : after
    const isFolder = !state || state.kind === 'folder' || (state.kind === 'opaque' && state.isFolder)
    return [
      path,
      indent(t(`undo.cli.${conflicts.has(path) ? 'conflict' : action}`, { path: isFolder ? `${path}/` : path })),
    ]
  }
  const unlisted = new Map(withoutImpliedFolders(changes).map(lineOf))
  /** Each path is listed once, under the first heading that it belongs to. */
  function take(heading: string, paths: string[]): string[] {
    const lines = paths.map(withinRepository).flatMap((path) => {
      const line = unlisted.get(path)
      return unlisted.delete(path) && line ? line : []
    })
    return lines.length > 0 ? [heading, ...lines] : []
  }
  const ofCommands = undo.commands
    .toSorted((one, other) => Number(!one.doubt) - Number(!other.doubt))
    .flatMap(({ command, doubt, paths }) =>
      take(t(doubt ? `undo.cli.doubt.${doubt}` : 'undo.cli.command', { command: briefCommand(command) }), paths),
    )
  return [
    ...undo.turns.map(({ title, startedAt }) =>
      t(`undo.cli.turn.${undo.direction}`, { title, date: dateOf(startedAt) }),
    ),
    ...(changes.length === 0 ? [indent(t('undo.cli.noChanges'))] : []),
    ...unlisted.values(),
    ...ofCommands,
    ...safeguards.staying.flatMap(({ paths, reason }) => [
      t('undo.cli.staying', { reason: say(reason) }),
      ...new Set(paths.map(withinRepository).map(indent)),
    ]),
    ...except.map((path) => t('undo.cli.leftOut', { path: showPath(root, path) })),
    ...(undo.notCovered.length > 0 ? [t('undo.cli.notCovered'), ...undo.notCovered.map(say).map(indent)] : []),
  ]
}

const describeTurn = ({ id, startedAt, title, state }: ListedTurn): string =>
  [String(id).padStart(5), dateOf(startedAt), title, ...(state === 'done' ? [] : [t(`undo.cli.state.${state}`)])].join(
    '  ',
  )

/** Throws unless a person agrees to take back what may be their own changes. */
async function confirm(paths: string): Promise<void> {
  if (!isAttended()) throw new UserError('undo.cli.doubtful', { paths })
  if (!(await confirms(t('undo.cli.ask', { paths })))) throw new UserError('undo.cli.declined')
}

function chosenTurn({ undo }: Core, root: string, direction: Direction, named: string | undefined): number {
  if (named === undefined) return undo.next(root, direction)
  const turn = undo
    .list(root)
    .find(({ id, state }) => String(id) === named && (state === 'undone') === (direction === 'redo'))
  if (!turn) throw new UsageError('undo.cli.unknownTurn', { turn: named, direction })
  return turn.id
}

async function take(core: Core, direction: Direction, flags: Flags): Promise<number> {
  const { root } = projectOf(core, flags.project)
  if (flags.list) {
    const turns = core.undo.list(root)
    printLines(turns.length > 0 ? turns.map(describeTurn) : [t('undo.nothing.undo', { root })])
    return 0
  }
  const showStatus = statusLine()
  core.undo.onProgress((_, progress) =>
    showStatus(progress && phrase(`undo.cli.progress.${progress.stage}`, { ...progress })),
  )

  const except = (flags.except ?? []).map((path) => placeOf(root, path))
  const turn = chosenTurn(core, root, direction, flags.turn)
  const plan = await core.undo.plan(direction, [turn], except).catch((error: unknown) => {
    if (!(error instanceof CannotUndo) || direction === 'redo') throw error
    const turns = core.undo.list(root)
    const at = turns.findIndex(({ id }) => id === turn)
    const { title = '', startedAt = 0 } = turns[at] ?? {}
    const earlier = turns.slice(at + 1).find(({ state }) => state === 'done')
    printLines([t('undo.cli.turn.undo', { title, date: dateOf(startedAt) })])
    const lines = [
      say(error.phrase),
      ...(earlier ? [t('undo.cli.earlier', { id: earlier.id, title: earlier.title })] : []),
    ]
    throw new UserError('error.verbatim', { text: lines.map(printableLine).join('\n') })
  })
  printLines(describe(plan, except))
  const { conflicts } = plan.undo
  if (conflicts.length > 0) throw new UserError('undo.cli.conflicts', { paths: conflicts.join(', ') })
  if (flags['dry-run']) {
    console.log(t('undo.cli.dryRun'))
    return 0
  }
  const doubtful = [...new Set(plan.safeguards.doubtful.map(withinRepository))].map((path) => resolve(root, path))
  if (doubtful.length > 0 && !flags.yes) await confirm(listPaths(root, doubtful))
  await core.undo.apply(plan)
  console.log(t(`undo.cli.done.${direction}`))
  return 0
}

export async function undo(direction: Direction, args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, OPTIONS)
  if (positionals.length > 0) throw new UsageError('undo.cli.noPath', { direction })
  return withCore((core) => take(core, direction, values))
}
