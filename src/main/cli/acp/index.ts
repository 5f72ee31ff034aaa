// `outrigger acp`: the agent for an editor, in version 1 of the Agent Client Protocol on stdio.
import { Console } from 'node:console'
import { resolve } from 'node:path'
import { Readable, Writable } from 'node:stream'
import { MessageTooLargeError, ndJsonStream } from '@agentclientprotocol/sdk'
import { UsageError, UserError } from '@shared/errors'
import { INTERRUPTED, onInterrupt } from '../console'
import { parseFlags, withCore } from '../subcommand'
import { createAgent } from './agent'

const OPTIONS = { model: { type: 'string' }, settings: { type: 'string' } } as const

export async function acp(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(args, OPTIONS)
  if (positionals.length > 0) throw new UsageError('acp.noWords')
  // One line logged by a library would break the protocol.
  globalThis.console = new Console(process.stderr)
  return withCore((core) => {
    const connection = createAgent(core, {
      project: flags.project,
      file: flags.settings === undefined ? undefined : resolve(flags.settings),
      values: flags.model === undefined ? {} : { model: flags.model },
    }).connect(
      ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>),
    )
    return new Promise<number>((exit, fail) => {
      onInterrupt(() => exit(INTERRUPTED))
      for (const stream of [process.stdout, process.stderr]) stream.on('error', () => exit(0))
      void connection.closed.then(() => {
        const reason: unknown = connection.signal.reason
        if (!(reason instanceof MessageTooLargeError)) return exit(0)
        fail(new UserError('cli.messageTooLarge', { megabytes: reason.maxMessageBytes / 1024 / 1024 }))
      })
    })
  })
}
