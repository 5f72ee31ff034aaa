import { parseArgs, type ParseArgsOptionsConfig } from 'node:util'
import { codeOf, messageOf, UsageError } from '@shared/errors'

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
