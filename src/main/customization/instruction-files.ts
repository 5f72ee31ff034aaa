// Where agents keep instructions, and when each file applies.
import { join } from 'node:path'
import ignore from 'ignore'
import { claudeFolder, codexFolder } from '../settings/other-agents'
import { lstatIfReachable } from '../workspace/paths'
import { filesUnder } from './authored'
import { isYes, type Authored } from './front-matter'

export interface InstructionFile {
  file: string
  /** Whose front matter it has. A plain file has none. */
  format: 'plain' | 'claude' | 'cursor' | 'copilot'
}

const plain = (folder: string, ...names: string[]): InstructionFile[] =>
  names.map((name) => join(folder, name)).flatMap((file) => (lstatIfReachable(file) ? { file, format: 'plain' } : []))

const rules = (format: InstructionFile['format'], folder: string, ending?: RegExp): InstructionFile[][] =>
  filesUnder(folder, ending).map((file) => [{ file, format }])

/** Of each inner list, the first file that has text serves. */
export const usersFiles = (home: string): InstructionFile[][] => [
  plain(home, 'AGENTS.md'),
  plain(claudeFolder(), 'CLAUDE.md'),
  ...rules('claude', join(claudeFolder(), 'rules')),
  plain(codexFolder(), 'AGENTS.override.md', 'AGENTS.md'),
]

export const filesOfFolder = (folder: string): InstructionFile[][] => [
  plain(folder, 'AGENTS.override.md', 'AGENTS.md'),
  plain(folder, 'CLAUDE.md'),
  plain(folder, '.claude/CLAUDE.md'),
  ...rules('claude', join(folder, '.claude/rules')),
  plain(folder, '.cursorrules'),
  ...rules('cursor', join(folder, '.cursor/rules'), /\.mdc?$/),
  plain(folder, '.github/copilot-instructions.md'),
  ...rules('copilot', join(folder, '.github/instructions'), /\.instructions\.md$/),
  plain(folder, 'CLAUDE.local.md'),
]

/** Finds the same files in a list of paths. What is left of a path is their folder. */
export const INSTRUCTION_PATH =
  /(^|\/)(\.claude\/(CLAUDE\.md|rules\/.+)|\.cursor\/rules\/.+|\.github\/(copilot-instructions\.md|instructions\/.+)|AGENTS(\.override)?\.md|CLAUDE(\.local)?\.md|\.cursorrules)$/

export type Trigger =
  | { kind: 'always' | 'manual' }
  | { kind: 'globs'; globs: string[] }
  /** The model is told the description, and reads the file if it fits. */
  | { kind: 'described'; description: string }

export function triggerOf(format: Exclude<InstructionFile['format'], 'plain'>, read: Authored): Trigger {
  const globs = read.list({ claude: 'paths', cursor: 'globs', copilot: 'applyTo' }[format]) ?? []
  const description = read.field('description')
  if (format === 'cursor' && isYes(read.field('alwaysApply'))) return { kind: 'always' }
  if (globs.some((glob) => /^\*\*(\/\*)?$/.test(glob))) return { kind: 'always' }
  if (globs.length > 0) return { kind: 'globs', globs }
  if (format === 'claude') return { kind: 'always' }
  return description ? { kind: 'described', description } : { kind: 'manual' }
}

const MAX_GLOBS = 1000

function withoutBraces(globs: string[]): string[] {
  const expanded = globs.flatMap((glob) => {
    const [, before, choices, after] = /^(.*)\{([^{}]*)\}(.*)$/.exec(glob) ?? []
    return choices === undefined ? glob : choices.split(',').map((choice) => `${before}${choice.trim()}${after}`)
  })
  return expanded.join() === globs.join() ? globs : withoutBraces(expanded.slice(0, MAX_GLOBS))
}

/** Globs are lines of a .gitignore file, with `{a,b}` besides. `path` is relative, with forward slashes. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const lines = withoutBraces(globs).map((glob) => glob.replace(/^\.\//, '/'))
  const matcher = ignore({ allowRelativePaths: true }).add(lines)
  return (path) => matcher.ignores(path)
}

/** A fence may open in a list item or a quote. A line that starts with inline code opens none. */
const FENCED = /^(?:[ \t>]|[-*+] |\d+[.)] )*(`{3,}(?!.*`)|~{3,})[^]*?(^[ \t>]*\1[`~]*[ \t]*$|(?![^]))/gm

/** The paths after an `@`, outside code and comments. A sentence's last sign is no part of one. */
export function importsIn(text: string): string[] {
  const prose = text.replace(FENCED, '').replace(/(`+)[^`\n]+\1|<!--[^]*?-->/g, '')
  return [...prose.matchAll(/(?<=^|[\s(*])@((?:\\ |\S)+)/g)]
    .map(([, path = '']) =>
      path
        .replaceAll('\\ ', ' ')
        .replace(/[#，。；：）].*/, '')
        .replace(/[.,;:!?)*]+$/, ''),
    )
    .filter(Boolean)
}
