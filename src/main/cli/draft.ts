// `outrigger draft`: lists, shows, checks, applies, updates and discards the project's drafts.
import type { Draft, Hold } from '@shared/drafts'
import { UsageError, UserError } from '@shared/errors'
import { say, t } from '@shared/i18n'
import { formatSize } from '../api/limits'
import type { Core } from '../app/core'
import { withoutImpliedFolders } from '../changes/describe'
import type { DraftPlan } from '../changes/draft/plan'
import { isWithin, realPath } from '../workspace/paths'
import { confirms, isAttended, onInterrupt, printable } from './console'
import { changeLine, dateOf, describeVerdict, indent, printJson, printLines, textReporter } from './report'
import { parseFlags, placeOf, projectOf, withCore } from './subcommand'

const OPTIONS = {
  json: { type: 'boolean' },
  except: { type: 'string', multiple: true },
  markers: { type: 'boolean' },
  yes: { type: 'boolean' },
} as const

const LISTED = 10

type Flags = ReturnType<typeof parseFlags<typeof OPTIONS>>['values']

async function list(core: Core, drafts: Draft[], flags: Flags): Promise<void> {
  for (const stored of drafts) {
    const draft = stored.isMaking ? stored : await core.drafts.refresh(stored.id)
    const { id, title, path, changedFiles, added, removed, verdict } = draft
    if (flags.json) {
      printJson({ id, title, path, changedFiles, checks: verdict?.checks ?? [] })
      continue
    }
    const isRunning = core.conversation(draft.conversationId)?.running
    const change =
      changedFiles.length > 0
        ? t('draft.cli.size', { count: changedFiles.length, added, removed })
        : t('draft.cli.clean')
    const facts = [
      ...(isRunning ? [t('draft.cli.running')] : []),
      change,
      t('draft.cli.disk', { size: formatSize(await core.drafts.measure(id)) }),
    ]
    printLines([
      `${id}  ${dateOf(draft.usedAt)}  ${title}`,
      indent(facts.join(' · ')),
      ...(verdict ? describeVerdict(verdict).map(indent) : []),
      indent(path),
    ])
  }
  if (drafts.length === 0 && !flags.json) console.log(t('draft.cli.none'))
}

async function diff(core: Core, { id }: Draft): Promise<void> {
  const bytes = await core.drafts.diff(id)
  const output = process.stdout.isTTY ? printable(bytes.toString().replaceAll('\r\n', '\n')) : bytes
  // Whoever reads the output may go early, as `head` does.
  await new Promise((written) => process.stdout.on('error', written).write(output, written))
}

function describe({ root, changes, draft }: DraftPlan): string[] {
  const files = withoutImpliedFolders(changes).map((change) => changeLine(root, change))
  const holds = [...Map.groupBy(draft.holds, ({ hold }) => hold)].flatMap(([hold, members]) => [
    t(`draft.cli.hold.${hold}`),
    ...members.map(({ path }) => indent(path)),
  ])
  const staying = draft.staying.length > 0 ? [t('draft.cli.staying'), ...draft.staying.map(indent)] : []
  return [...files, ...holds, ...staying]
}

/** Throws unless each hold of the plan is lifted, by `--yes` or by a person. */
async function assertAgreed({ draft }: DraftPlan, yes = false): Promise<void> {
  const held = (...kinds: Hold[]): string =>
    [...new Set(draft.holds.filter(({ hold }) => kinds.includes(hold)).map(({ path }) => path))].join(', ')
  const conflicts = held('conflict', 'markers')
  if (conflicts) throw new UserError('draft.cli.conflicts', { paths: conflicts })
  for (const [kind, paths] of [
    ['protected', held('protected')],
    ['uncommitted', yes ? '' : held('removal', 'reversion')],
  ] as const) {
    if (paths && !(isAttended() && (await confirms(t(`draft.cli.ask.${kind}`, { paths })))))
      throw new UserError(`draft.cli.refused.${kind}`, { paths })
  }
}

async function apply(core: Core, { id, title, conversationId }: Draft, flags: Flags): Promise<void> {
  const root = core.conversation(conversationId)?.root ?? ''
  const plan = await core.drafts.plan(
    id,
    flags.except?.map((path) => placeOf(root, path)),
  )
  const verdict = flags.except ? await core.checks.verdictOnPlan(plan) : core.drafts.find(id)?.verdict
  printLines([t('draft.cli.applying', { id, title }), ...describe(plan), ...(verdict ? describeVerdict(verdict) : [])])
  await assertAgreed(plan, flags.yes)
  await core.drafts.apply(id, plan)
  printLines([t(plan.changes.length > 0 ? 'draft.cli.applied' : 'draft.cli.nothing'), ...plan.draft.notes.map(say)])
}

async function update(core: Core, { id }: Draft, flags: Flags): Promise<void> {
  const { updated, marked, conflicts } = await core.drafts.update(id, flags.markers)
  printLines([
    t('draft.cli.updated', { count: updated.length + marked.length }),
    ...updated.map(indent),
    ...(marked.length > 0 ? [t('draft.cli.marked'), ...marked.map(indent)] : []),
  ])
  if (conflicts.length > 0) throw new UserError('draft.cli.notUpdated', { paths: conflicts.join(', ') })
}

async function discard(core: Core, { id, title }: Draft, flags: Flags): Promise<void> {
  const unapplied = flags.yes ? [] : await core.drafts.unappliedWork(id)
  const work = [...unapplied.slice(0, LISTED), ...(unapplied.length > LISTED ? ['…'] : [])].join(', ')
  if (work && !(isAttended() && (await confirms(t('draft.cli.ask.discard', { title, work })))))
    throw new UserError('draft.cli.refused.discard', { title, work })
  await core.drafts.discard(id)
  printLines([t('draft.cli.discarded', { id, title })])
}

async function check(core: Core, { conversationId }: Draft): Promise<void> {
  const stop = new AbortController()
  onInterrupt(() => stop.abort())
  const report = textReporter()
  const { ended } = await core.checks.run(conversationId, {
    signal: stop.signal,
    onEvent: (event) => report(event, conversationId),
  })
  if ((await ended).reason !== 'done') throw new UserError('checks.notPassed')
}

const ACTIONS = { diff, check, apply, update, discard }
/** A flag that means nothing to an action is refused, since `apply --json` must not look as if it had been heeded. */
const FLAGS_OF: Record<string, (keyof typeof OPTIONS)[] | undefined> = {
  list: ['json'],
  diff: [],
  check: [],
  apply: ['except', 'yes'],
  update: ['markers'],
  discard: ['yes'],
}

export async function draft(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(args, OPTIONS)
  const [action = '', id, ...rest] = positionals
  const allowed: string[] | undefined = Object.hasOwn(FLAGS_OF, action) ? FLAGS_OF[action] : undefined
  if (!allowed || rest.length > 0 || (action === 'list' && id !== undefined)) throw new UsageError('draft.cli.usage')
  const stray = Object.keys(flags).find((flag) => flag !== 'project' && !allowed.includes(flag))
  if (stray) throw new UsageError('cli.unknownFlag', { flag: `--${stray}` })

  await withCore(async (core) => {
    // In a terminal that is open in a draft, that draft is meant, and its project.
    const here = realPath(process.cwd(), flags.project ?? '.')
    const around = core.drafts.list().find(({ path }) => isWithin(path, here))
    const drafts = core.drafts.list(around?.projectId ?? projectOf(core, flags.project).id)
    if (action === 'list') return list(core, drafts, flags)
    const chosen = id === undefined ? (around ?? drafts[0]) : drafts.find((one) => one.id === id)
    if (!chosen) throw id === undefined ? new UserError('draft.cli.none') : new UsageError('draft.gone', { id })
    await ACTIONS[action as keyof typeof ACTIONS](core, chosen, flags)
  })
  return 0
}
