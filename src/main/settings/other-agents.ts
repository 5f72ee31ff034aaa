// Where other agents keep the user's own files.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { monorepoFolders } from '../base/repository'

export const userHome = (): string => resolve(process.env.OUTRIGGER_USER_HOME || homedir())
const inUserHome = (name: string): string => join(userHome(), name)

export const claudeFolder = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || inUserHome('.claude'))
export const codexFolder = (): string => resolve(process.env.CODEX_HOME || inUserHome('.codex'))
export const agentsFolder = (): string => inUserHome('.agents')

export const usersClaudeSettings = (): string => join(claudeFolder(), 'settings.json')
export const projectsClaudeSettings = (root: string): string[] =>
  ['settings.json', 'settings.local.json'].map((name) => join(root, '.claude', name))

/** The files that exist above a project in its repository. */
export const repositorysClaudeSettings = (root: string): string[] =>
  monorepoFolders(root).slice(1).flatMap(projectsClaudeSettings).filter(existsSync)
