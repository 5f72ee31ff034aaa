// Judges a line step by step, in every folder that it may have reached by then.
import { resolve } from 'node:path'
import { phrase, type Phrase } from '@shared/i18n'
import type { Decision } from '../decision'
import { isKnown, programOf, textsOf, type Command, type Facts, type Step, type Word } from './line'
import { isListed, readingOf } from './read-only'
import { expanded, judgeOperands, judgeReading, judgeRedirect, STREAMS } from './reads'
import { allows, denies, proposeRule } from './rules'
import { isHarmless, mayEvaluate, variablesSetBy } from './variables'
import { roughCommands } from './words'
import { innerOf } from './wrappers'

const MAX_COMMANDS = 200

/** A command that cannot be known may hide a denied one, so `--yes` must not answer for it. */
const unknowable = (deny: string[], command: string): Decision[] =>
  deny.length > 0 ? [{ verdict: 'ask', reason: phrase('shell.unknowable', { command }), personOnly: true }] : []

/** `commands` is the given one and all that it wraps. `scripts` are the lines that those hand to a shell. */
function unwrap(deny: string[], words: Word[], input?: Word) {
  const commands: Word[][] = [words]
  const scripts: string[] = []
  const decisions: Decision[] = []
  const outer = words[0]?.text ?? ''
  for (const command of commands) {
    const [name] = command
    if (!name) continue
    for (const rule of deny) {
      const match = denies(rule, command)
      if (match === 'maybe') decisions.push(...unknowable(deny, outer))
      if (match === 'yes')
        decisions.push({ verdict: 'deny', reason: phrase('shell.denied', { command: name.text, rule }) })
    }
    const inner = innerOf(command, input)
    // `$HOME/bin/x` is x, whatever the folder.
    const isNamed = isKnown(name) || /^(\$\{?(HOME|PWD)\}?)(\/[\w.-]+)+$/.test(name.text)
    const isTooDeep = commands.length > MAX_COMMANDS
    if (!isNamed || isTooDeep || !inner.scripts.every(isKnown)) decisions.push(...unknowable(deny, outer))
    if (!isTooDeep) commands.push(...inner.commands)
    scripts.push(...inner.scripts.map(({ text }) => text))
  }
  return { commands, scripts, decisions }
}

/** Guesses at the denied commands in a line that does not parse. In PowerShell, a variable at the start of a statement is only a value. */
function roughDenials(deny: string[], source: string, shell = 'bash'): Decision[] {
  const hasValues = /^(pwsh|powershell)$/.test(programOf(shell))
  return roughCommands(source).flatMap((words) => {
    if (hasValues && words[0]?.kind === 'dynamic' && !/&\s*\$/.test(source)) return []
    const { decisions, scripts } = unwrap(deny, words)
    const starts = scripts.length > 0 ? words.map((_, at) => words.slice(at)).slice(1, MAX_COMMANDS) : []
    const inner = starts.flatMap((start) => unwrap(deny, start).decisions)
    return [...decisions, ...inner.filter(({ verdict }) => verdict === 'deny')]
  })
}

const MAX_FOLDERS = 32
const MAX_SCRIPT_DEPTH = 8

const ask = (reason: Phrase): Decision => ({ verdict: 'ask', reason })
const allow = (reason: Phrase, onlyReads = true): Decision => ({ verdict: 'allow', reason, onlyReads })
const brief = (text: string): string => (text.length > 60 ? `${text.slice(0, 60)}…` : text)
const union = (...lists: string[][]): string[] => [...new Set(lists.flat())]

interface Walk {
  facts: Facts
  decisions: Decision[]
  depth: number
  /** A redirect has written one of the files that make a folder a repository. */
  madeRepository?: boolean
  /** It has changed to a folder that is not known beforehand. */
  isInUnknownFolder?: boolean
  /** The target of a redirect that may write anywhere. */
  blindWrite?: string
}

const realFolders = (facts: Facts, folders: string[]): string[] =>
  union(folders.map((folder) => facts.realPath(folder, folder) ?? folder))

function judgeVariable(name: string): Decision {
  const values = { name: brief(name) }
  return isHarmless(name) ? allow(phrase('shell.harmless', values)) : ask(phrase('shell.assignment', values))
}

/** Returns where `cd` may lead. */
function changeFolder(walk: Walk, args: Word[], from: string[], inLoop: boolean): string[] {
  const { facts, decisions } = walk
  const [target = { text: '~', kind: 'home' }, ...more] = args[0]?.text === '--' ? args.slice(1) : args
  if (!isKnown(target) || target.text.startsWith('-') || more.length > 0 || inLoop || from.length > MAX_FOLDERS) {
    decisions.push(ask(phrase('shell.folderUnknown', { command: 'cd' })))
    walk.isInUnknownFolder = true
    return from
  }
  const path = expanded(facts, target)
  // Bash takes `..` before links, and after them if that fails.
  const places = union(from.flatMap((folder) => [resolve(folder, path), facts.realPath(folder, path) ?? folder]))
  for (const place of places) {
    const real = /^\/(proc|dev)\//.test(place) ? undefined : facts.realPath(place, place)
    const isInside = real !== undefined && facts.isInside(real)
    decisions.push(isInside ? allow(phrase('shell.cdInside')) : facts.outsideFolder(real ?? place))
  }
  return places
}

/** A command is allowed by a rule or by the read-only list, and otherwise asks. */
async function judgeByRules({ facts, madeRepository }: Walk, words: Word[], folders: string[]): Promise<Decision[]> {
  const { allow: rules, allowReadOnly } = facts.settings.commands
  const name = words[0]?.text ?? ''
  const proposed = mayEvaluate(words) ? undefined : proposeRule(words)
  const command = brief(proposed ?? name)
  const byDefault = (reason: Phrase): Decision => ({
    ...ask(reason),
    byDefault: true,
    rule: proposed === undefined ? undefined : { kind: 'command', text: proposed },
  })
  if (mayEvaluate(words)) return [byDefault(phrase('shell.evaluates', { command }))]
  const reading = isListed(name) && words.every(isKnown) && readingOf(words.map((word) => expanded(facts, word)))
  const rule = rules.find((candidate) => allows(candidate, words))
  if (rule !== undefined) return [allow(phrase('shell.allowed', { command, rule }), Boolean(reading))]

  const isEligible = allowReadOnly && isListed(name)
  if (!reading || !isEligible || (reading.git && madeRepository)) {
    const plain = isEligible ? realFolders(facts, folders).flatMap((folder) => judgeOperands(facts, folder, words)) : []
    return [
      {
        ...byDefault(phrase(isEligible && name !== 'git' ? 'shell.notReadOnly' : 'shell.noRule', { command })),
        onlyReads: Boolean(reading) && !madeRepository,
      },
      ...plain,
    ]
  }
  const decisions: Decision[] = []
  for (const folder of realFolders(facts, folders)) {
    const { decisions: reads, doubt } = await judgeReading(facts, folder, command, reading)
    decisions.push(doubt ? byDefault(doubt) : allow(phrase('shell.readOnly', { command })), ...reads)
  }
  return decisions
}

/** Returns the folders that the command moves to, if it does. */
async function judgeSimple(walk: Walk, { words, input }: Command, folders: string[], inLoop: boolean) {
  const { facts, decisions } = walk
  const [name, ...args] = words
  if (!name) return undefined
  const { commands, scripts, decisions: denials } = unwrap(facts.settings.commands.deny, words, input)
  decisions.push(...denials)
  for (const script of scripts) {
    const inner =
      walk.depth < MAX_SCRIPT_DEPTH
        ? await judgeLine(facts, script, folders, walk.depth + 1)
        : unknowable(facts.settings.commands.deny, name.text)
    decisions.push(...inner.filter(({ verdict, personOnly }) => verdict === 'deny' || personOnly))
  }
  if (name.text === 'cd') return changeFolder(walk, args, folders, inLoop)

  const variables = commands.flatMap(variablesSetBy)
  decisions.push(...variables.map(judgeVariable))
  const moves = [
    ...commands.flatMap((command) => textsOf(command.slice(0, 1))),
    ...(name.text === 'eval' ? scripts : []),
  ]
  if (moves.some((text) => /^(cd|pushd|popd)(\s|$)/.test(text))) {
    decisions.push(ask(phrase('shell.folderUnknown', { command: name.text })))
    walk.isInUnknownFolder = true
  }
  if (name.text !== 'export' || variables.length === 0) decisions.push(...(await judgeByRules(walk, words, folders)))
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
  for (const step of steps) {
    if (step.kind === 'subshell') await judgeSteps(walk, step.steps, here)
    else if (step.kind === 'assignment') decisions.push(judgeVariable(step.name))
    else if (step.kind === 'command') moved = await judgeSimple(walk, step, here, loops !== 0)
    else if (step.kind === 'redirect') {
      const isBlind = step.target.kind === 'dynamic' || (walk.isInUnknownFolder && !STREAMS.test(step.target.text))
      if (step.access === 'write' && isBlind) walk.blindWrite ??= step.target.text
      walk.madeRepository ||= step.access === 'write' && /(^|\/)(head|\.gitconfig)$/i.test(step.target.text)
      for (const folder of realFolders(facts, here))
        decisions.push(...judgeRedirect(facts, folder, step.access, step.target))
    } else {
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
  const hintsAtProtected = /\.gi(t(?![a-z])|[?*[])|git[-_](common-)?(dir|path)|\.outrigger|OUTRIGGER_HOME|\.mcp/i.test(
    source,
  )
  return hintsAtProtected || permissions.cwdWriteFile === 'deny' || permissions.globalWriteFile === 'deny'
}

export async function judgeLine(facts: Facts, source: string, folders: string[], depth = 0): Promise<Decision[]> {
  const { deny } = facts.settings.commands
  const { steps, broken, unfollowed } = facts.parse(source)
  const walk: Walk = { facts, decisions: [], depth }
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
