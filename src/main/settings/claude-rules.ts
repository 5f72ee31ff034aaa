// Reads the permission rules of Claude Code's settings files. No rule allows more here than it does there.
import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, parse } from 'node:path'
import { attempt, parseJson, phraseOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { FileRule, Verdict } from '@shared/settings'
import { isObject, readSettingsFile, type Json } from './file'
import { valuesOf, type Value } from './layers'
import { projectsClaudeSettings, repositorysClaudeSettings, usersClaudeSettings } from './other-agents'
import { contentOf } from './project'

export interface ClaudeRules {
  file: string
  isProjects: boolean
  isOff: boolean
  /** Why the file cannot be read. */
  fault?: Phrase
  /** Command rules, as `Bash(PATTERN)`. */
  commands: Record<Verdict, string[]>
  files: FileRule[]
  deniedTools: string[]
  /** The rules that have no counterpart here, as they are written. */
  skipped: Record<Verdict, string[]>
  /** The events that have hooks, none of which runs here. */
  hookEvents: string[]
  /** A hook may refuse commands there. */
  guardsCommands: boolean
}

const TOOLS = new Map([
  ['WebFetch', 'web_fetch'],
  ['WebSearch', 'web_search'],
  ['Task', 'subagent'],
  ['Agent', 'subagent'],
  ['Skill', 'read_skill'],
])

const ANY_PROGRAM = /^Bash\(:?\*/

const real = (path: string): string => attempt(() => realpathSync.native(path)) ?? path

/** `//` starts at the top of the disk, `~/` in the home, `/` in `own`, and anything else in the project. */
function placeOf(pattern: string, own: string, root?: string): Pick<FileRule, 'folder' | 'glob'> | undefined {
  if (pattern.startsWith('//')) {
    const [, drive, rest = ''] = (process.platform === 'win32' && /^\/\/([a-z])(\/.*)/i.exec(pattern)) || []
    return drive ? { folder: `${drive}:\\`, glob: rest } : { folder: parse(own).root, glob: pattern.slice(1) }
  }
  if (pattern.startsWith('~/')) return { folder: real(homedir()), glob: pattern.slice(1) }
  if (pattern.startsWith('/')) return { folder: own, glob: pattern }
  return root === undefined ? undefined : { folder: root, glob: pattern.replace(/^\.\//, '') }
}

/** `mcp__SERVER__*` stands for a whole server. A name that Outrigger would shorten matches no tool. */
function mcpNameOf(rule: string): string | undefined {
  const [, server, tool = '*'] = /^mcp__([A-Za-z\d-]+(?:_[A-Za-z\d-]+)*)(?:__([\w-]+|\*))?$/.exec(rule) ?? []
  const name = `mcp__${server}__${tool}`
  return server !== undefined && server.length <= 24 && name.length <= 64 ? name : undefined
}

/** Says whether the rule has a counterpart. */
function add(rules: ClaudeRules, verdict: Verdict, rule: string, root?: string): boolean {
  const [, tool = '', given = ''] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? []
  const pattern = given.trim() || '*'
  // Each command of a line is judged by itself, so a pattern for several would match none.
  const isLine = /[|;&<>]/.test(pattern.replace(/'[^']*'|"[^"]*"|\\./g, ''))
  if (tool === 'Bash') return !isLine && rules.commands[verdict].push(`Bash(${pattern})`) > 0
  if (verdict === 'allow') return false
  if (/^(Read|Edit|MultiEdit|Write|NotebookEdit)$/.test(tool)) {
    const own = root !== undefined && rules.isProjects ? root : real(dirname(rules.file))
    const place = placeOf(given.trim() || '//**', own, root)
    if (place) rules.files.push({ ...place, access: tool === 'Read' ? 'read' : 'write', verdict, rule })
    return !pattern.startsWith('!')
  }
  const name = mcpNameOf(tool) ?? TOOLS.get(tool)
  return verdict === 'deny' && pattern === '*' && name !== undefined && rules.deniedTools.push(name) > 0
}

/** A hook's matcher is a regular expression for the tool's name. It is not run, since a project may have written it. */
const matchesBash = (hook: unknown): boolean =>
  isObject(hook) && (typeof hook.matcher !== 'string' || /^$|Bash|^\^?\.?[*+]\$?$/.test(hook.matcher))

function read(file: string, isProjects: boolean, disabled: string[], root?: string): ClaudeRules {
  const lists = (): Record<Verdict, string[]> => ({ allow: [], ask: [], deny: [] })
  const isOff = disabled.includes(file)
  const rules: ClaudeRules = {
    file,
    isProjects,
    isOff,
    commands: lists(),
    files: [],
    deniedTools: [],
    skipped: lists(),
    hookEvents: [],
    guardsCommands: false,
  }
  if (isOff) return rules
  try {
    // Plain JSON may repeat a key, which our own files may not.
    const plain = parseJson(contentOf(file).toString())
    const { permissions = {}, hooks, disableAllHooks }: Json = isObject(plain) ? plain : readSettingsFile(file)
    if (isObject(hooks) && disableAllHooks !== true) {
      rules.hookEvents = Object.keys(hooks).filter((event) => Array.isArray(hooks[event]) && hooks[event].length > 0)
      rules.guardsCommands = Array.isArray(hooks.PreToolUse) && hooks.PreToolUse.some(matchesBash)
    }
    for (const verdict of ['allow', 'ask', 'deny'] as const) {
      const written: unknown[] = [(isObject(permissions) && permissions[verdict]) || []].flat()
      for (const rule of written)
        if (typeof rule !== 'string' || !add(rules, verdict, rule, root))
          rules.skipped[verdict].push(typeof rule === 'string' ? rule : JSON.stringify(rule))
    }
  } catch (error) {
    rules.fault = phraseOf(error)
  }
  return rules
}

/** The project's trust does not cover a file above it, so such a file only restricts. Its paths start at its own folder. */
function readAbove(file: string, disabled: string[]): ClaudeRules {
  const rules = read(file, true, disabled, dirname(dirname(file)))
  rules.skipped.allow.push(...rules.commands.allow.splice(0))
  return rules
}

/** The user's file, the project's two and its repository's. With the home as the project, its file is the user's. */
export function readClaudeRules(root: string | undefined, disabled: string[]): ClaudeRules[] {
  const users = usersClaudeSettings()
  const folder = real(dirname(users))
  const projects = root === undefined ? [] : projectsClaudeSettings(root)
  const above = root === undefined ? [] : repositorysClaudeSettings(root)
  const all = [users, ...[...projects, ...above].filter((file) => file !== join(folder, 'settings.json'))]
    .filter((file) => existsSync(file))
    .map((file) =>
      file !== users && above.includes(file) ? readAbove(file, disabled) : read(file, file !== users, disabled, root),
    )
  // Whoever allows every command beside such a hook counts on the hook to refuse the dangerous ones.
  if (all.some(({ guardsCommands }) => guardsCommands))
    for (const { commands, skipped } of all) {
      skipped.allow.push(...commands.allow.filter((rule) => ANY_PROGRAM.test(rule)))
      commands.allow = commands.allow.filter((rule) => !ANY_PROGRAM.test(rule))
    }
  return all
}

/** As a line of `secretFiles`, by which the sandbox finds what to hide. */
function secretGlobOf({ folder, glob }: FileRule, root?: string): string {
  // A name without a slash counts at any depth, so also in a package below its folder.
  if (folder === root || (!/\/./.test(glob) && !glob.startsWith('/'))) return glob
  return `${folder.replaceAll('\\', '/').replace(/\/$/, '')}/${glob.replace(/^\//, '')}`
}

/** While a file cannot be read, nobody knows what it excepts from the others' `allow`, so nothing is allowed. */
export function valuesOfRules(all: ClaudeRules[], isTrusted: boolean, root?: string): Value[] {
  const isWhole = all.every(({ fault }) => !fault)
  return all.flatMap(({ commands, files, deniedTools, isProjects }) =>
    valuesOf(
      {
        commands: { allow: isWhole && (isTrusted || !isProjects) ? commands.allow : [], deny: commands.deny },
        secretFiles: files.filter(({ access }) => access === 'read').map((rule) => secretGlobOf(rule, root)),
        tools: Object.fromEntries(deniedTools.map((name) => [name, { autoExecute: 'deny' }])),
      },
      'claude',
    ),
  )
}

/** These tools ask first by default, so an `ask` rule for one of them needs no counterpart. */
const ASKS_ANYWAY = /^(WebFetch|WebSearch|mcp__)/

/** A restriction that does not hold must not go unnoticed. */
export const warningsOfRules = (all: ClaudeRules[]): Phrase[] =>
  all.flatMap(({ file, fault, skipped }) => {
    const unasked = skipped.ask.filter((rule) => !ASKS_ANYWAY.test(rule))
    return [
      ...(fault ? [fault, phrase('sources.rules.broken', { file })] : []),
      ...(skipped.deny.length > 0
        ? [phrase('sources.rules.unenforced', { file, rules: skipped.deny.join(', ') })]
        : []),
      ...(unasked.length > 0 ? [phrase('sources.rules.unasked', { file, rules: unasked.join(', ') })] : []),
    ]
  })
