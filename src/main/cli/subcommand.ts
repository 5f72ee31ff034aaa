// How a subcommand gets its flags, the core, its project and its settings.
import { parseArgs, type ParseArgsOptionsConfig } from 'node:util'
import type { Project } from '@shared/conversation'
import { codeOf, messageOf, UsageError } from '@shared/errors'
import { say } from '@shared/i18n'
import { openCore } from '../app'
import type { Core } from '../app/core'
import type { LoadedSettings } from '../settings/load'
import { isWithin, lstatIfPresent, realPath } from '../workspace/paths'
import { tell } from './report'

const common = { project: { type: 'string' } } as const

export function parseFlags<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
): ReturnType<typeof parseArgs<{ options: Options & typeof common; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options: { ...options, ...common }, allowPositionals: true })
  } catch (error) {
    const flag = /'(-[^' ]*)/.exec(messageOf(error))?.[1] ?? ''
    throw new UsageError(codeOf(error) === 'ERR_PARSE_ARGS_UNKNOWN_OPTION' ? 'cli.unknownFlag' : 'cli.badFlagValue', {
      flag,
    })
  }
}

/** Whichever command opens the core first does the recovery from a crash, so each must tell of it. */
export async function withCore<Result>(work: (core: Core) => Result | Promise<Result>): Promise<Result> {
  const core = await openCore()
  try {
    for (const note of core.recovered) tell(say(note))
    return await work(core)
  } finally {
    await core.close()
  }
}

/** The project that `--project` names, or else the one that the current folder lies in. */
export const projectOf = (core: Core, flag: string | undefined): Project =>
  core.openProject(flag ?? core.findProjectRoot('.'))

/** A path that the user typed: from the current folder, as a shell completes it, or else from the project, as lists show it. */
export function placeOf(root: string, given: string): string {
  const fromHere = realPath(realPath(process.cwd(), '.'), given, { link: true })
  return isWithin(root, fromHere) && lstatIfPresent(fromHere) ? fromHere : realPath(root, given, { link: true })
}

export function assertValid({ errors }: LoadedSettings): void {
  if (errors.length > 0) throw new UsageError('error.verbatim', { text: errors.map(say).join('\n') })
}
