import { UsageError } from '@shared/errors'
import { say, t } from '@shared/i18n'
import type { OfferedServer } from '@shared/trust'
import type { Core } from '../app/core'
import { printable } from './console'
import { assertValid, parseFlags, projectOf, withCore } from './subcommand'

const linesOf = ({ name, disabled, details }: OfferedServer): string[] => [
  `  ${t(disabled ? 'ui.server.disabled' : 'ui.server', { name })}`,
  ...details.flatMap(({ kind, lines }) =>
    lines.map((value) => `    ${t('cli.trust.value', { key: t(`ui.server.${kind}`), value })}`),
  ),
]

function grant(core: Core, root: string): string[] {
  const loaded = core.settings(root)
  assertValid(loaded)
  const { offer, trust } = loaded
  core.setTrust(root, trust?.digest)
  if (!offer) return [t('cli.trust.nothing', { root })]
  return [
    t('cli.trust.granted', { root }),
    ...offer.settings.map(
      ({ key, value, refused }) => `  ${t(refused ? 'cli.trust.refused' : 'cli.trust.value', { key, value })}`,
    ),
    ...offer.files.map((file) => `  ${file}`),
    ...offer.servers.flatMap(linesOf),
    ...offer.serverProblems.map((problem) => `  ${say(problem)}`),
  ]
}

export async function trust(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, { revoke: { type: 'boolean' } })
  if (positionals.length > 0) throw new UsageError('cli.trust.noPath')
  return withCore((core) => {
    const { root } = projectOf(core, values.project)
    if (values.revoke) core.setTrust(root)
    console.log(printable((values.revoke ? [t('cli.trust.revoked', { root })] : grant(core, root)).join('\n')))
    return 0
  })
}
