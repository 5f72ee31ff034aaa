// Judges a line step by step, in every folder that it may have reached by then.
import { phrase } from '@shared/i18n'
import { changesNothing, type Decision } from '../decision'
import { judgeByRules } from './by-rules'
import { judgeDenials, roughDenials, unknowable } from './denials'
import { isKnown, textsOf, type Command, type Facts, type Step, type Word } from './line'
import { expanded, judgeRedirect, STREAMS } from './reads'
import { denies } from './rules'
import { isHarmless, isModulePath, staysInProject, valueIn, variablesSetBy } from './variables'
import { allow, ask, brief, realFolders, union, type Walk } from './walk'
import { unwrap } from './wrappers'

const MAX_FOLDERS = 32
const MAX_SCRIPT_DEPTH = 8

function judgeVariable(
  walk: Walk,
  folders: string[],
  name: string,
  value: Word | undefined,
  lasts: 'next' | 'rest',
  inLoop: boolean,
): Decision {
  const { facts } = walk
  const values = { name: brief(name) }
  if (isHarmless(name)) return allow(phrase('shell.harmless', values))
  // In a loop it would also hold for the commands before it.
  const isFollowed = isModulePath(name) && !(inLoop && lasts === 'rest')
  if (!isFollowed || !realFolders(facts, folders).every((folder) => staysInProject(facts, folder, name, value)))
    return ask(phrase('shell.assignment', values))
  walk.modulePath[lasts] = name
  return allow(phrase('shell.harmless', values))
}

/** Notes that a step may change files. A glob that has not surely been expanded by then is no longer known. */
function noteChange(walk: Walk): void {
  walk.hasChanged = true
  for (const { command } of walk.dependents.splice(0))
    walk.decisions.push({ ...ask(phrase('shell.filesChange', { command })), byDefault: true })
}

/** Returns where `cd` may lead. */
function changeFolder(walk: Walk, args: Word[], from: string[], inLoop: boolean): string[] {
  const { facts, decisions } = walk
  const [target = { text: '~', kind: 'home' }, ...more] = args[0]?.text === '--' ? args.slice(1) : args
  const path = expanded(facts, target)
  const lexical = from.flatMap((folder) => facts.resolve(folder, path) ?? [])
  const isPlain = isKnown(target) && !target.text.startsWith('-') && lexical.length === from.length
  if (!isPlain || more.length > 0 || inLoop || from.length > MAX_FOLDERS) {
    decisions.push(ask(phrase('shell.folderUnknown', { command: 'cd' })))
    walk.isInUnknownFolder = true
    return from
  }
  // Bash takes `..` before links, and after them if that fails.
  const places = union(
    lexical,
    from.map((folder) => facts.realPath(folder, path) ?? folder),
  )
  for (const place of places) {
    const real = /^\/(proc|dev)\//.test(place) ? undefined : facts.realPath(place, place)
    const isInside = real !== undefined && facts.isInside(real)
    decisions.push(isInside ? allow(phrase('shell.cdInside')) : facts.outsideFolder(real ?? place))
  }
  return places
}

/** Returns the folders that the command moves to, if it does. */
async function judgeSimple(walk: Walk, { words, input }: Command, folders: string[], inLoop: boolean) {
  const { facts, decisions } = walk
  const [name, ...args] = words
  if (!name) return undefined
  const unwrapped = unwrap(words, input)
  const { commands } = unwrapped
  const scripts = textsOf(unwrapped.scripts)
  decisions.push(...judgeDenials(facts.settings.commands.deny, unwrapped))
  const asking = facts.settings.claudeRules?.ask.find((rule) => commands.some((it) => denies(rule, it) !== 'no'))
  if (asking)
    decisions.push({ ...ask(phrase('sources.rules.ask', { rule: asking, path: brief(name.text) })), byAskRule: true })
  for (const script of scripts) {
    const inner =
      walk.depth < MAX_SCRIPT_DEPTH
        ? await judgeLine(facts, script, folders, walk.depth + 1)
        : unknowable(facts.settings.commands.deny, name.text)
    decisions.push(
      ...inner.filter(
        ({ verdict, personOnly, isDestructive, byAskRule }) =>
          verdict === 'deny' || personOnly || isDestructive || byAskRule,
      ),
    )
  }
  if (name.text === 'cd') return changeFolder(walk, args, folders, inLoop)

  const variables = commands.flatMap(variablesSetBy)
  const lasts = /^(env|timeout)$/.test(name.text) ? 'next' : 'rest'
  for (const variable of variables)
    decisions.push(judgeVariable(walk, folders, variable, valueIn(commands, variable), lasts, inLoop))
  const moves = [
    ...commands.flatMap((command) => textsOf(command.slice(0, 1))),
    ...(name.text === 'eval' ? scripts : []),
  ]
  if (moves.some((text) => /^(cd|pushd|popd)(\s|$)/.test(text))) {
    decisions.push(ask(phrase('shell.folderUnknown', { command: name.text })))
    walk.isInUnknownFolder = true
  }
  if (name.text === 'export' && variables.length > 0) return undefined
  const byRules = await judgeByRules(walk, commands, folders)
  decisions.push(...byRules)
  if (!changesNothing(byRules.slice(0, 1))) noteChange(walk)
  return undefined
}

/** A `cd` may fail or be skipped, so it is certain only for what `&&` ties to it. */
async function judgeSteps(walk: Walk, steps: Step[], start: string[]): Promise<void> {
  const { facts, decisions } = walk
  let here = start
  let reached = start
  let before = ';'
  let loops = 0
  let moved: string[] | undefined
  // With a group, a loop or a job, a later step may run before an earlier one has ended.
  const isInOrder = walk.nesting === 0 && steps.every((it) => it.kind !== 'join' || /^(;|&&|\|[|&]?)$/.test(it.text))
  for (const [at, step] of steps.entries()) {
    if (step.kind === 'subshell') {
      walk.nesting++
      await judgeSteps(walk, step.steps, here)
      walk.nesting--
    } else if (step.kind === 'assignment') {
      const next = steps.slice(at).find(({ kind }) => kind !== 'assignment')
      const lasts = next?.kind === 'command' && next.words.length > 0 ? 'next' : 'rest'
      decisions.push(judgeVariable(walk, here, step.name, step.value, lasts, loops !== 0))
    } else if (step.kind === 'command') {
      moved = await judgeSimple(walk, step, here, loops !== 0)
      // A plain `sh` keeps what is assigned before such a builtin.
      if (/^(export|set)$/.test(step.words[0]?.text ?? '')) walk.modulePath.rest ??= walk.modulePath.next
      walk.modulePath.next = undefined
    } else if (step.kind === 'redirect') {
      if (step.access === 'write' && !STREAMS.test(step.target.text)) noteChange(walk)
      const isLost = walk.isInUnknownFolder || here.some((it) => !facts.resolve(it, expanded(facts, step.target)))
      const isBlind = step.target.kind === 'dynamic' || (isLost && !STREAMS.test(step.target.text))
      if (step.access === 'write' && isBlind) walk.blindWrite ??= step.target.text
      walk.madeRepository ||= step.access === 'write' && /(^|\/)(head|\.gitconfig)$/i.test(step.target.text)
      for (const folder of realFolders(facts, here))
        decisions.push(...judgeRedirect(facts, folder, step.access, step.target))
    } else {
      if (isInOrder && !/^\|&?$/.test(step.text)) walk.dependents = walk.dependents.filter(({ isNested }) => isNested)
      reached = union(reached, moved ?? [])
      if (!/^(&&|\|&?|\()$/.test(step.text)) here = reached
      else if (moved) here = step.text === '&&' && !/^(\||!)/.test(before) ? moved : reached
      // The condition of `while` repeats too, and is not told from the body.
      if (/^(while|until|do)$/.test(step.text)) loops++
      if (step.text === 'done') loops--
      moved = undefined
      before = step.text
    }
  }
}

/** Whether a write to an unknown place could be one that `--yes` must not answer for. */
function mayBeForbidden({ settings: { permissions } }: Facts, source: string): boolean {
  const hintsAtProtected =
    /\.gi(t(?![a-z])|[?*[])|git[-_](common-)?(dir|path)|\.outrigger|\.claude|CLAUDE_CONFIG_DIR|OUTRIGGER_HOME|\.mcp/i.test(
      source,
    )
  return hintsAtProtected || permissions.cwdWriteFile === 'deny' || permissions.globalWriteFile === 'deny'
}

export async function judgeLine(facts: Facts, source: string, folders: string[], depth = 0): Promise<Decision[]> {
  const { deny } = facts.settings.commands
  const { steps, broken, unfollowed } = facts.parse(source)
  const walk: Walk = { facts, decisions: [], depth, modulePath: {}, dependents: [], nesting: 0 }
  const command = brief(source.trim().split(/\s/, 1)[0] ?? '')
  if (broken) walk.decisions.push(ask(phrase('shell.unparsed', { command })), ...unknowable(deny, command))
  else if (unfollowed !== undefined) walk.decisions.push(ask(phrase('shell.unfollowed', { text: brief(unfollowed) })))
  if (walk.decisions.length > 0)
    walk.decisions.push(...roughDenials(deny, source).filter(({ verdict }) => verdict === 'deny'))
  await judgeSteps(walk, steps, folders)
  if (walk.blindWrite !== undefined && mayBeForbidden(facts, source)) {
    walk.decisions.push({ ...ask(phrase('shell.pathUnknown', { path: brief(walk.blindWrite) })), personOnly: true })
  }
  // No rule would settle a line that does not parse.
  return broken ? walk.decisions.filter(({ byDefault }) => !byDefault) : walk.decisions
}

export const judgeForeignLine = (deny: string[], source: string, shell: string): Decision[] => [
  ask(phrase('shell.foreign', { shell })),
  ...roughDenials(deny, source, shell),
]
