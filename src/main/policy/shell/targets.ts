// Reads from a command line which paths it may remove, move, overwrite or copy, so that undo can keep them first.
// Naming too much is cheap: a path that the command then leaves alone has only cost a hard link.
import { resolve } from 'node:path'
import { attempt } from '@shared/errors'
import { effectsOf, operandWords, type Effects, type Trait } from './effects'
import { allSteps, programOf, type Line, type Word } from './line'
import { roughCommands } from './words'
import { innerOf } from './wrappers'

/** A path or a glob, and the folder that it counts from. */
export interface Operand {
  folder: string
  text: string
}

/** A removal whose targets a harmless run of the same program lists. `fallback` stands in if that run fails. */
export interface Listing {
  program: 'find' | 'git'
  folder: string
  args: string[]
  fallback: Operand[]
}

export interface Targets {
  removed: Operand[]
  listed: Listing[]
  /** It removes paths that only running it would tell, so all of the project is at stake. */
  removesUnknown: boolean
  /** A removal may reach these too, though nothing in the line says that it will. */
  exposed: Operand[]
  moves: { sources: Operand[]; destination?: Operand }[]
  overwritten: Operand[]
  /** Those of them whose old content is then gone: by a write to the file itself, or since a new file takes its name. */
  truncated: Operand[]
  replaced: Operand[]
  /** It appends to a file, which destroys nothing however large that is. */
  appends: boolean
  copied: Operand[]
  /** Every word that could be a path, also inside quoted code and in the programs that it runs from files. */
  mentioned: Operand[]
  mentionsRepository: boolean
  /** A job that it starts with `&` may work on after it has ended. */
  leavesJobs: boolean
  /** Those of any of its commands, but `selfContained` only if all have it. */
  traits: Trait[]
}

export interface ShellFacts {
  /** Absent for a shell that has no grammar here. */
  parse?: (script: string) => Line
  variable(name: string): string | undefined
  readScript(path: string): string | undefined
  /** For a shell that spells paths otherwise than the system, as Git's bash does on Windows. */
  nativePath?: (text: string) => string
}

const LIMIT = { folders: 8, depth: 3, values: 200, mentions: 200 }

const VARIABLE = /\$(?:(\w+)|\{(\w+)\})/
const EXPANSION = /\$\([^)]*\)|\$\{[^}]*\}|\$\w+|\$.|`[^`]*`/g

/** The values that the line itself gives its variables, by assignment or in a `for` loop. */
function assignedIn(source: string, temporaryFolder: string): Map<string, string[]> {
  const values = new Map<string, string[]>()
  function add(name: string, texts: string[]): void {
    const plain = texts.map((text) => text.replace(/["']/g, '').replace(/^(\$\(|`)mktemp.*/s, `${temporaryFolder}/new`))
    values.set(name, [...(values.get(name) ?? []), ...plain])
  }
  const assignments = /(?:^|[\s;&(])(\w+)=((?:"[^"]*"|'[^']*'|\$\([^)]*\)|`[^`]*`|[^\s;&|"'`])*)/g
  for (const [, name = '', value = ''] of source.matchAll(assignments)) add(name, [value])
  for (const [, name = '', list = ''] of source.matchAll(/\bfor\s+(\w+)\s+in\s+([^;\n]*)/g))
    add(name, list.match(/(?:"[^"]*"|'[^']*'|\$\([^)]*\)|\S)+/g) ?? [])
  return values
}

function mentionsIn(source: string, folders: string[], home: string): Operand[] {
  const words = source.split(/[\s'"`;|&<>(),=]+/)
  const quoted = [...source.matchAll(/(?=["']([^"'\n]* [^"'\n]*)["'])/g)].map(([, text = '']) => text)
  const texts = [...new Set([...words, ...quoted])].filter((text) => /^[^-\0][^\0]{0,300}$/.test(text))
  return texts
    .sort((one, other) => Number(other.includes('/')) - Number(one.includes('/')))
    .slice(0, LIMIT.mentions)
    .flatMap((text) => folders.map((folder) => ({ folder, text: text.replace(/^(~|\$HOME)(?=\/)/, () => home) })))
}

const noTargets = (source: string): Targets => ({
  removed: [],
  listed: [],
  removesUnknown: false,
  exposed: [],
  moves: [],
  overwritten: [],
  truncated: [],
  replaced: [],
  appends: />>|\btee\s+-a/.test(source),
  copied: [],
  mentioned: [],
  mentionsRepository: /\.git\b|\.[*[]|pwd|\bls\s+-\w*a/i.test(source),
  leavesJobs: false,
  traits: [],
})

function packageScriptIn(json: string | undefined, name: string): string {
  const { scripts } = attempt(() => JSON.parse(json ?? '') as { scripts?: Record<string, unknown> } | null) ?? {}
  return [`pre${name}`, name, `post${name}`]
    .flatMap((key) => (typeof scripts?.[key] === 'string' ? scripts[key] : []))
    .join('\n')
}

/** For code in another language, of which only the paths that it spells out are known. */
export const targetsOfCode = (code: string, folder: string, home: string): Targets => ({
  ...noTargets(code),
  mentioned: mentionsIn(code, [folder], home),
})

export function targetsOfLine(line: string, cwd: string, facts: ShellFacts): Targets {
  const targets = noTargets(line)
  const home = facts.variable('HOME') ?? ''
  const { nativePath = (text) => text } = facts
  // A `cd` may fail or end with its subshell, so every folder that the line has been in stays possible.
  let folders = [cwd]
  let assigned = new Map<string, string[]>()
  let isInUnknownFolder = false
  let isSelfContained = true
  /** An earlier command of the line may have changed what a later one finds. */
  let hasRunAny = false
  /** Searches that remove nothing themselves, and may feed a command that does. */
  const searches: Listing[] = []
  const exposed: Operand[] = []
  /** Here-documents, which the line may save as a script and then run. */
  const inputs: string[] = []

  /** What the word may stand for. An expansion whose value is unknown stays in the text. */
  function valuesOf({ text, kind }: Word, folder: string, depth = 0): string[] {
    const [reference, bare, braced] = (kind === 'dynamic' && VARIABLE.exec(text)) || []
    const name = bare ?? braced ?? ''
    const inherited = name === 'PWD' ? folder : facts.variable(name)
    const values = assigned.get(name) ?? (inherited === undefined ? undefined : [inherited])
    if (!reference || !values || depth > LIMIT.depth)
      return [kind === 'literal' ? text : text.replace(/^~(?=\/|$)/, () => home).replace(/^\$\(pwd\)/, () => folder)]
    return values
      .flatMap((value) => valuesOf({ text: text.replace(reference, () => value), kind }, folder, depth + 1))
      .slice(0, LIMIT.values)
  }

  /** An unknown part after a known folder becomes `*`. A word that may be any path at all is left out. */
  function operandsOf(words: Word[], onUnknown?: (text: string) => void): Operand[] {
    return words.flatMap((word) =>
      folders.flatMap((folder) =>
        valuesOf(word, folder)
          .map(nativePath)
          .flatMap((text) => {
            if (word.kind !== 'dynamic') return text === '' ? [] : { folder, text }
            if (!/^([$`]|\{\}|$)/.test(text)) return { folder, text: text.replace(EXPANSION, '*') }
            onUnknown?.(text)
            return []
          }),
      ),
    )
  }

  function removeUnknown(text: string): void {
    if (searches.length > 0 && /^(\{\}|$|(\$\(|`)find )/.test(text)) addListings(searches)
    else targets.removesUnknown = true
  }

  function addListings(listings: Listing[]): void {
    targets.listed.push(...listings.filter((listing) => !targets.listed.includes(listing)))
  }

  function addEffects(effects: Effects): void {
    const { removes = [], exposes = [], overwrites = [], leavesThem, copies = [], moves, search } = effects
    targets.removed.push(...operandsOf(removes, removeUnknown))
    targets.overwritten.push(...operandsOf(overwrites))
    if (leavesThem) targets[leavesThem].push(...operandsOf(overwrites))
    targets.copied.push(...operandsOf(copies))
    exposed.push(...operandsOf(exposes))
    if (isInUnknownFolder && (removes.length > 0 || moves || search?.removes)) targets.removesUnknown = true
    if (moves) {
      const places = operandsOf(moves.destination ? [moves.destination] : [], () => (targets.removesUnknown = true))
      // Files of unknown names may replace any that the destination holds.
      const sources = operandsOf(moves.sources, () => targets.exposed.push(...places))
      for (const destination of places.length > 0 ? places : [undefined]) targets.moves.push({ sources, destination })
    }
    if (!search) return
    const { program, within, args } = search
    const listings = folders.map((outer): Listing => {
      const folder = resolve(outer, nativePath(within))
      const starts = operandsOf(search.starts).filter((start) => start.folder === outer)
      return { program, folder, args, fallback: starts.map(({ text }) => ({ folder, text })) }
    })
    if (hasRunAny) exposed.push(...listings.flatMap(({ fallback }) => fallback))
    if (search.removes) addListings(listings)
    else searches.push(...listings)
  }

  /** Of a program in another language, only the paths that it spells out are known. */
  function readProgram({ runs, packageScript }: Effects, interpreter: string, depth: number): void {
    for (const folder of packageScript === undefined ? [] : folders)
      readScript(packageScriptIn(facts.readScript(resolve(folder, 'package.json')), packageScript ?? ''), depth)
    for (const { folder, text } of operandsOf(runs ? [runs] : [])) {
      const isWrittenHere = targets.overwritten.some(
        (other) => resolve(other.folder, other.text) === resolve(folder, text),
      )
      const source = isWrittenHere ? inputs.join('\n') : (facts.readScript(resolve(folder, text)) ?? '')
      if (/^(\w*sh|source|\.)$|\.sh$/.test(interpreter) || /^#!.*sh\b/.test(source)) readScript(source, depth)
      else targets.mentioned.push(...mentionsIn(source, [folder], home).filter((one) => one.text.includes('/')))
    }
  }

  function readCommand(words: Word[], input: Word | undefined, depth: number): void {
    const [name, ...args] = words
    if (!name || depth > 2 * LIMIT.depth) return
    const program = programOf(name.text)
    if (/^(cd|pushd)$/.test(program)) {
      const reached = operandsOf(operandWords(args), () => (isInUnknownFolder = true))
      isInUnknownFolder ||= reached.some(({ text }) => text.includes('*'))
      folders = [...new Set([...reached.map(({ folder, text }) => resolve(folder, text)), ...folders])].slice(
        0,
        LIMIT.folders,
      )
      return
    }
    const effects = effectsOf(words)
    const { traits = [] } = effects
    addEffects(effects)
    targets.traits.push(...traits.filter((trait) => trait !== 'selfContained'))
    isSelfContained &&= traits.includes('selfContained')
    if (input) inputs.push(input.text)

    const { commands, scripts } = innerOf(words, input)
    for (const inner of commands) readCommand(inner, undefined, depth + 1)
    for (const { text } of scripts) readScript(text, depth + 1)
    if (scripts.length === 0) readProgram(effects, program, depth + 1)
    hasRunAny = true
  }

  function readScript(source: string, depth: number): void {
    if (depth > LIMIT.depth || source === '') return
    assigned = new Map([...assigned, ...assignedIn(source, facts.variable('TMPDIR') ?? '')])
    const parsed = facts.parse?.(source)
    const steps = allSteps(parsed?.steps ?? [])
    for (const step of steps) {
      if (step.kind === 'command') readCommand(step.words, step.input, depth)
      if (step.kind !== 'redirect') continue
      if (step.access === 'read') addEffects({ copies: [step.target] })
      else addEffects({ overwrites: [step.target], leavesThem: step.appends ? undefined : 'truncated' })
    }
    targets.leavesJobs ||= steps.some((step) => step.kind === 'join' && step.text === '&') && !/\bwait\b/.test(source)
    if (!parsed || parsed.broken) for (const words of roughCommands(source)) readCommand(words, undefined, depth)
    targets.mentioned.push(...mentionsIn(source, folders, home))
  }

  readScript(line, 0)
  if (
    targets.removesUnknown ||
    targets.removed.length + targets.listed.length > 0 ||
    targets.traits.includes('usesStash')
  )
    targets.exposed.push(...exposed)
  targets.mentioned = targets.mentioned.map(({ folder, text }) => ({ folder, text: nativePath(text) }))
  if (isSelfContained && targets.copied.length === 0) targets.traits.push('selfContained')
  return targets
}
