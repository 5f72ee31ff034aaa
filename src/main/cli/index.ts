import { phraseOf, UsageError } from '@shared/errors'
import { say, t } from '@shared/i18n'
import { version } from '../../../package.json'
import { printable } from './printable'

type Subcommand = (args: string[], appRoot: string) => Promise<number>

const subcommands = new Map<string, () => Promise<Subcommand>>([
  ['open', async () => (await import('./open')).open],
  ['trust', async () => (await import('./trust')).trust],
  ['undo', async () => (await import('./undo')).undo.bind(null, 'undo')],
  ['redo', async () => (await import('./undo')).undo.bind(null, 'redo')],
  ['mcp', async () => (await import('./mcp')).mcp],
  ['acp', async () => (await import('./acp')).acp],
  ['run', async () => (await import('./run')).run],
])

const looksLikePath = (word: string): boolean => word === '.' || word === '..' || /[\\/]/.test(word)

async function dispatch(argv: string[], appRoot: string): Promise<number> {
  const [first = 'open', ...rest] = argv
  const flags = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined)
  if (first === 'help' || flags.includes('--help') || flags.includes('-h')) {
    console.log(t('cli.help'))
    return 0
  }
  if (first === '--version') {
    console.log(version)
    return 0
  }
  if (first.startsWith('-') && rest.some((word) => subcommands.has(word)))
    throw new UsageError('cli.flagFirst', { flag: first })
  const impliesOpen = looksLikePath(first) || first.startsWith('--project')
  const load = subcommands.get(impliesOpen ? 'open' : first)
  if (!load) throw new UsageError('cli.unknownCommand', { name: first })
  return (await load())(impliesOpen ? argv : rest, appRoot)
}

/** Returns the exit code. */
export async function main(argv: string[], appRoot: string): Promise<number> {
  try {
    return await dispatch(argv, appRoot)
  } catch (error) {
    console.error(printable(say(phraseOf(error))))
    return error instanceof UsageError ? 2 : 1
  }
}
