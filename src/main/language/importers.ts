// Finds the files that a change may break, those that really import a changed file first.
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path'
import { escapeRegex } from '../base/escape-regex'
import { lineEvents, textOf } from '../workspace/search/ripgrep'
import { LIBRARIES } from './disk'
import { filesWith, narrowed, type SearchContext } from './mentions'

const isIndex = (path: string): boolean => ['index', '__init__', 'mod'].includes(parse(path).name)

/** The path by which other files import this one: without its extension, or its folder. */
function moduleOf(path: string): string {
  const { dir, name, ext } = parse(path)
  return ext === '.go' || isIndex(path) ? dir : join(dir, name.replace(/\.d$/, ''))
}

/** The lines that may import one of `names`, as regexes for ripgrep. */
function importPatterns(names: string[], hasIndex: boolean): string[] {
  const name = `(?:${names.map(escapeRegex).join('|')})`
  const statement = String.raw`^\s*(?:pub(?:\(\w+\))?\s+)?(?:import|from|use|using|mod|package|#\s*include)\s`
  return [
    String.raw`${statement}.*\b${name}\b`,
    String.raw`\b(?:from|import|require|require_relative)[\s(]*['"](?:[^'"]*/)?${name}(?:/index)?(?:\.\w+)*['"]`,
    // One line of Go's list of imports.
    String.raw`^\s*(?:\w+ )?"[^"]*/${name}"\s*$`,
    ...(hasIndex ? [String.raw`\b(?:from|import|require)[\s(]*['"][./]+(?:index(?:\.\w+)?)?['"]`] : []),
  ]
}

const RANKS = { importer: 0, likely: 1, mention: 2 }

/** A relative import shows which file it means. Any other may mean one of the same name. */
function rankOfImport(path: string, line: string, modules: string[]): number {
  const targets = [...line.matchAll(/['"](\.\.?(?:\/[^'"]*)?)['"]/g)].map(([, to = '']) => resolve(dirname(path), to))
  if (targets.length === 0) return RANKS.likely
  const isOurs = targets.some((target) => modules.includes(target) || modules.includes(moduleOf(target)))
  return isOurs ? RANKS.importer : RANKS.mention
}

/** Files of the same rank come in the order of their distance from the change. */
export async function importersOf(context: SearchContext, changed: string[]): Promise<string[]> {
  const { root } = context.project
  const modules = changed.map(moduleOf)
  const names = [...new Set(modules.map((path) => basename(path)))]
  const ranks = new Map((await filesWith(context, root, names, 'word')).map((path) => [path, RANKS.mention]))
  const patterns = importPatterns(names, changed.some(isIndex)).map((pattern) => `--regexp=${pattern}`)
  const args = [...LIBRARIES, '--no-require-git', '--max-count=20', ...patterns, '.']
  async function rankImports(narrowing: string[]): Promise<void> {
    const run = { cwd: root, args: [...narrowing, ...args], signal: context.signal, problems: [] }
    for await (const { data } of lineEvents(run)) {
      const path = join(root, textOf(data.path))
      const rank = rankOfImport(path, textOf(data.lines), modules)
      if (rank < (ranks.get(path) ?? RANKS.mention)) ranks.set(path, rank)
    }
  }
  // An index file is also imported as `..`, which holds no name to narrow the search by.
  await (changed.some(isIndex) ? rankImports([]) : narrowed(context, root, names, rankImports))
  const from = dirname(changed[0] ?? root)
  return [...ranks]
    .map(([path, rank]) => ({ path, rank, steps: relative(from, path).split(sep).length }))
    .sort((a, b) => a.rank - b.rank || a.steps - b.steps || (a.path < b.path ? -1 : 1))
    .map(({ path }) => path)
}
