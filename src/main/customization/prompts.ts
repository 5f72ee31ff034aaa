// The user's own slash commands: Markdown files in the home's `prompts` and the project's `.outrigger/prompts`.
import { basename, join } from 'node:path'
import type { Prompt } from '@shared/channels/composer'
import { phrase } from '@shared/i18n'
import { showPath } from '../workspace/paths'
import { markdownIn, readAuthored } from './authored'
import type { Core } from '../app/core'

export async function loadPrompts(
  core: Pick<Core, 'home' | 'settings' | 'extensions'>,
  root: string,
): Promise<Prompt[]> {
  const { home } = core
  const { settings } = core.settings(root)

  async function load(file: string, isProjects: boolean): Promise<Prompt> {
    const name = basename(file, '.md').replaceAll(/\s+/g, '-')
    const read = await readAuthored({ root, home, settings }, file, isProjects)
    if ('warning' in read) return { name, ...read }
    if (!read.body) return { name, warning: phrase('composer.prompt.empty', { path: showPath(root, file) }) }
    return { name, description: read.field('description'), body: read.body }
  }

  const { commands } = await core.extensions.load(root)
  const prompts = await Promise.all([
    ...markdownIn(join(root, '.outrigger', 'prompts')).map((file) => load(file, true)),
    // These come last and win: a cloned project must not replace a command that the user wrote.
    ...markdownIn(join(home, 'prompts')).map((file) => load(file, false)),
  ])
  // The window sends these as they are, and then has them expanded.
  const ofExtensions = commands.map(({ name, description }) => ({ name, description, body: `/${name} $ARGUMENTS` }))
  const byName = new Map([...ofExtensions, ...prompts].map((prompt) => [prompt.name, prompt]))
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name))
}
