// The user's own slash commands: Markdown files in the home's `prompts` and the project's `.outrigger/prompts`.
import { readdir, readFile, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { parseDocument } from 'yaml'
import type { Prompt } from '@shared/channels/composer'
import { phrase } from '@shared/i18n'
import { createPathJudge } from '../runtime/path-judge'
import { isWithin, realPath, showPath } from '../workspace/paths'
import { decode } from '../workspace/text/codec'
import type { Core } from './core'

const MAX_FILE_BYTES = 256 * 1024
const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/

function parse(text: string): { description?: string; body: string } {
  const [matter = '', fields = ''] = FRONT_MATTER.exec(text) ?? []
  // The failsafe schema knows only text, lists and maps.
  const description = parseDocument(fields, { schema: 'failsafe' }).get('description')
  return {
    description: typeof description === 'string' ? description : undefined,
    body: text.slice(matter.length).trim(),
  }
}

async function filesIn(folder: string): Promise<string[]> {
  // Most projects have no such folder.
  const names = await readdir(folder).catch(() => [])
  return names.filter((name) => /^[^.].*\.md$/.test(name)).map((name) => join(folder, name))
}

export async function loadPrompts(core: Pick<Core, 'home' | 'settings'>, root: string): Promise<Prompt[]> {
  const { home } = core
  const { settings } = core.settings(root)
  const judge = createPathJudge('', { root, home, settings, readable: [], fullOutputs: new Set() })

  async function load(file: string, isProjects: boolean): Promise<Prompt> {
    const name = basename(file, '.md').replaceAll(/\s+/g, '-')
    const skipped = (why: 'outside' | 'unreadable'): Prompt => ({
      name,
      warning: phrase(`composer.prompt.${why}`, { path: showPath(root, file) }),
    })
    try {
      const real = realPath(root, file)
      if ((isProjects && !isWithin(root, real)) || judge.isSecret(real)) return skipped('outside')
      const stats = await stat(real)
      if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return skipped('unreadable')
      const prompt = parse(decode(await readFile(real), settings.encoding)?.text ?? '')
      return prompt.body ? { name, ...prompt } : skipped('unreadable')
    } catch {
      return skipped('unreadable')
    }
  }

  const prompts = await Promise.all([
    ...(await filesIn(join(root, '.outrigger', 'prompts'))).map((file) => load(file, true)),
    // These come last and win: a cloned project must not replace a command that the user wrote.
    ...(await filesIn(join(home, 'prompts'))).map((file) => load(file, false)),
  ])
  const byName = new Map(prompts.map((prompt) => [prompt.name, prompt]))
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name))
}
