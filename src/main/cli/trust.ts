import { UsageError } from '@shared/errors'
import { say, t } from '@shared/i18n'
import { openCore } from '../app'
import type { Core } from '../app/core'
import { parseFlags, projectOf } from './flags'
import { printable } from './printable'

function grant(core: Core, root: string): string[] {
  const { offer, trust, errors } = core.settings(root)
  if (errors.length > 0) throw new UsageError('error.verbatim', { text: errors.map(say).join('\n') })
  core.setTrust(root, trust?.digest)
  if (!offer) return [t('cli.trust.nothing', { root })]
  return [
    t('cli.trust.granted', { root }),
    ...offer.settings.map(
      ({ key, value, refused }) => `  ${t(refused ? 'cli.trust.refused' : 'cli.trust.value', { key, value })}`,
    ),
    ...offer.files.map((file) => `  ${file}`),
  ]
}

export async function trust(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, { revoke: { type: 'boolean' } })
  if (positionals.length > 0) throw new UsageError('cli.trust.noPath')
  const core = await openCore()
  try {
    const { root } = projectOf(core, values.project)
    if (values.revoke) core.setTrust(root)
    console.log(printable((values.revoke ? [t('cli.trust.revoked', { root })] : grant(core, root)).join('\n')))
    return 0
  } finally {
    await core.close()
  }
}
