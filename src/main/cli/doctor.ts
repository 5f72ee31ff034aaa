import { problemsIn, reportOf } from '@shared/doctor'
import { phraseOf, UsageError } from '@shared/errors'
import { version } from '../../../package.json'
import { openCore } from '../app'
import { examine } from '../doctor'
import type { Subject } from '../doctor/finding'
import { homeFolder } from '../settings/home'
import { realFolder } from '../workspace/projects'
import { printable } from './console'
import { parseFlags } from './subcommand'

export async function doctor(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {})
  if (positionals.length > 0) throw new UsageError('doctor.noPath')
  const given = values.project === undefined ? undefined : realFolder(values.project)
  console.log(`Outrigger ${version}, ${process.platform} ${process.arch}\n`)
  const subject = await openCore().then(
    (core): Subject => ({ core, home: core.home }),
    (error: unknown): Subject => ({ home: homeFolder(), failure: phraseOf(error) }),
  )
  try {
    // The project is not opened, which would put it among the recent ones.
    const checks = await examine({ ...subject, root: given ?? subject.core?.findProjectRoot('.') })
    console.log(printable(reportOf(checks)))
    return problemsIn(checks) > 0 ? 1 : 0
  } finally {
    await subject.core?.close()
  }
}
