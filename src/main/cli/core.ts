// How a subcommand gets at the core, its project and its settings.
import type { Project } from '@shared/conversation'
import { UsageError } from '@shared/errors'
import { say } from '@shared/i18n'
import { openCore } from '../app'
import type { Core } from '../app/core'
import type { LoadedSettings } from '../settings/load'

export async function withCore<Result>(work: (core: Core) => Result | Promise<Result>): Promise<Result> {
  const core = await openCore()
  try {
    return await work(core)
  } finally {
    await core.close()
  }
}

/** The project that `--project` names, or else the one that the current folder lies in. */
export const projectOf = (core: Core, flag: string | undefined): Project =>
  core.openProject(flag ?? core.findProjectRoot('.'))

export function assertValid({ errors }: LoadedSettings): void {
  if (errors.length > 0) throw new UsageError('error.verbatim', { text: errors.map(say).join('\n') })
}
