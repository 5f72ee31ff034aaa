// The user's own slash commands: Markdown files in the home's `prompts` and the project's `.outrigger/prompts`, and
// the commands of extensions.
import { basename, join } from 'node:path'
import type { Prompt } from '@shared/channels/composer'
import { messageOf, UserError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import { settingsFor } from '../workspace/grants'
import { showPath } from '../workspace/paths'
import type { Storage } from '../workspace/storage'
import { markdownIn, readAuthored } from './authored'
import type { Extensions } from './extensions'

const SLASH_COMMAND = /^\/([^\s/]+)(?:\s+(.*))?$/s

function loadPromptFiles(storage: Storage, root: string): Promise<Prompt[]> {
  const { home } = storage
  const { settings } = settingsFor(storage, root)
  async function load(file: string, isProjects: boolean): Promise<Prompt> {
    const name = basename(file, '.md').replaceAll(/\s+/g, '-')
    const read = await readAuthored({ root, home, settings }, file, isProjects)
    if ('warning' in read) return { name, ...read }
    if (!read.body) return { name, warning: phrase('composer.prompt.empty', { path: showPath(root, file) }) }
    return { name, description: read.field('description'), body: read.body }
  }
  return Promise.all([
    ...markdownIn(join(root, '.outrigger', 'prompts')).map((file) => load(file, true)),
    // The user's come last and win: a cloned project must not replace a command that they wrote.
    ...markdownIn(join(home, 'prompts')).map((file) => load(file, false)),
  ])
}

/** Every slash command, for a menu. */
export async function listPrompts(storage: Storage, extensions: Extensions, root: string): Promise<Prompt[]> {
  const { commands } = await extensions.load(root)
  const ofExtensions = commands.map(({ name, description }) => ({ name, description, body: `/${name}` }))
  const byName = new Map(
    [...ofExtensions, ...(await loadPromptFiles(storage, root))].map((prompt) => [prompt.name, prompt]),
  )
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name))
}

/** Gives the message that `/command arguments` stands for. Any other text stays as it is. */
export async function expandPrompt(
  storage: Storage,
  extensions: Extensions,
  root: string,
  typed: string,
): Promise<{ text: string; warning?: Phrase }> {
  const [, fileName, rest = ''] = SLASH_COMMAND.exec(typed) ?? []
  const prompt = fileName && (await loadPromptFiles(storage, root)).findLast(({ name }) => name === fileName)
  if (prompt && 'warning' in prompt) return { text: typed, warning: prompt.warning }
  const pieces = prompt ? prompt.body.split('$ARGUMENTS') : []
  const text = prompt ? (pieces.length > 1 ? pieces.join(rest) : `${prompt.body}\n\n${rest}`).trim() || typed : typed

  // A prompt file may itself call an extension's command. Extensions load only if one is called.
  const [, commandName, args = ''] = SLASH_COMMAND.exec(text) ?? []
  const command = commandName && (await extensions.load(root)).commands.find(({ name }) => name === commandName)
  if (!command) return { text }
  return {
    text: await command.run(args, root).catch((error: unknown) => {
      throw new UserError('error.verbatim', { text: messageOf(error) })
    }),
  }
}
