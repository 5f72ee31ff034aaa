// `outrigger commit`: commits what the project's latest conversation has changed, and nothing else.
import { UsageError, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import type { CommitPlan } from '../changes/git/plan'
import { isWithin, listPaths, showPath } from '../workspace/paths'
import { confirms, INTERRUPTED, isAttended, onInterrupt } from './console'
import { changeLine, indent, printLines, tell } from './report'
import { parseFlags, placeOf, projectOf, withCore } from './subcommand'

const OPTIONS = {
  message: { type: 'string', short: 'm', multiple: true },
  branch: { type: 'string' },
  except: { type: 'string', multiple: true },
  yes: { type: 'boolean' },
} as const

function without(plan: CommitPlan, root: string, except: string[]): CommitPlan {
  const places = except.map((path) => placeOf(root, path))
  const unknown = places.find((place) => !plan.files.some(({ path }) => isWithin(place, path)))
  if (unknown) throw new UsageError('git.cli.notChanged', { path: showPath(root, unknown) })
  const files = plan.files.filter(({ path }) => !places.some((place) => isWithin(place, path)))
  if (files.length === 0) throw new UserError('git.allLeftOut')
  return { ...plan, files }
}

function describe({ files, omitted }: CommitPlan, root: string): string[] {
  const listed = files.map((change) => changeLine(root, change))
  const remarks = [
    ...files.flatMap(({ path, question }) => (question ? { path, heading: t(`git.question.${question}`) } : [])),
    ...omitted.map(({ path, reason }) => ({ path, heading: t(`git.omitted.${reason}`) })),
  ]
  const groups = [...Map.groupBy(remarks, ({ heading }) => heading)]
  return [
    ...listed,
    ...groups.flatMap(([heading, members]) => [heading, ...members.map(({ path }) => indent(showPath(root, path)))]),
  ]
}

export async function commit(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(args, OPTIONS)
  // As with git, each -m is a paragraph.
  const message = flags.message?.join('\n\n') ?? ''
  if (!message.trim() || positionals.length > 0) throw new UsageError('git.cli.usage')
  const stop = new AbortController()

  return withCore(async (core) => {
    const { id, root } = projectOf(core, flags.project)
    const [conversation] = core.conversations(id)
    if (!conversation) throw new UserError('git.cli.noConversation', { root })
    const commits = await core.commitsOf(conversation, stop.signal)
    const plan = without(await commits.plan(), root, flags.except ?? [])
    if (plan.draftTop && flags.branch === undefined) throw new UserError('git.cli.draftNeedsBranch')
    printLines([t('git.cli.committing', { title: conversation.title }), ...describe(plan, root)])
    const paths = listPaths(
      root,
      plan.files.flatMap(({ path, question }) => (question ? path : [])),
    )
    if (paths && !flags.yes && !(isAttended() && (await confirms(t('git.cli.ask', { paths })))))
      throw new UserError('git.cli.needsChoice', { paths })

    // The lock on the index must be given back, so from here on a signal does not end the process.
    onInterrupt(() => stop.abort())
    const made = await commits.commit(plan, { message, branch: flags.branch })
    if ('output' in made) throw new UserError('git.cli.refused', { output: made.output })
    printLines([
      t(made.branch ? 'git.committed.on' : 'git.committed', { id: made.id, branch: made.branch ?? '' }),
      ...(made.changedByHook.length > 0 ? [t('git.changedByHook', { paths: made.changedByHook.join(', ') })] : []),
    ])
    return 0
  }).catch((error: unknown) => {
    if (!stop.signal.aborted) throw error
    tell(t('git.stopped'))
    return INTERRUPTED
  })
}
