// Reads from a command line which paths it may remove, move, overwrite or copy, so that undo can keep them first.
// It errs towards naming too much: a path that the command then leaves alone has only cost a hard link.
import { resolve } from 'node:path'
import { programOf, textsOf, type Line, type Step, type Word } from './line'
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
  moves: { sources: Operand[]; destination?: Operand }[]
  /** Files that it may write to, or replace by another form of them. */
  overwritten: Operand[]
  /** What it makes may be a copy of these. */
  copied: Operand[]
  /** Every word that could be a path, also inside quoted code. */
  mentioned: Operand[]
  /** gzip and its kin refuse a file that has a second name. */
  refusesHardLinks: boolean
  /** Downloads bring old modification times along. */
  downloads: boolean
  mentionsStash: boolean
  mentionsRepository: boolean
}

export interface ShellFacts {
  /** Absent for a shell that has no grammar here. */
  parse?: (script: string) => Line
  variable(name: string): string | undefined
  readScript(path: string): string | undefined
}

const LIMIT = { folders: 8, depth: 3, values: 200, mentions: 200 }

const REMOVES = /^(rm|unlink|del|erase|rd|rmdir|ri|remove-item|rimraf)$/
const MOVES = /^(mv|move|mi|move-item)$/
const COPIES = /^(cp|copy|copy-item|install|rsync)$/
const COMPRESSES = /^(gzip|gunzip|pigz|bzip2|bunzip2|xz|unxz|lzma|zstd|unzstd|lz4|compress)$/
const READS = /^(cat|zcat|tar|zip|unzip|7z|7za|unrar|dd)$/
const WRITES = /^(tee|truncate|shred)$/
const EDITS_IN_PLACE = /^(sed|perl) (.* )?(-[a-zA-Z]*i|--in-place)/
const DOWNLOADS = /^(curl|wget|scp|sftp|rsync)$/
const FIND_ACTION = /^-(exec|execdir|ok|okdir)$/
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

function operandWords(args: Word[]): Word[] {
  const end = textsOf(args).indexOf('--')
  const optionsEnd = end < 0 ? args.length : end
  return args.filter(({ text }, at) => at > optionsEnd || !text.startsWith('-'))
}

/** Splits the operands of `cp` or `mv` into what is copied and where to. */
function transferOf(args: Word[]): { sources: Word[]; destination?: Word } {
  const operands = operandWords(args)
  const flag = args.findIndex(({ text }) => /^(-[a-zA-Z]*t|--target-directory)$/.test(text))
  const joined = args.find(({ text }) => text.startsWith('--target-directory='))
  const named = joined ? { ...joined, text: joined.text.replace(/^.*?=/, '') } : flag < 0 ? undefined : args[flag + 1]
  const destination = named ?? operands.at(-1)
  return { sources: operands.filter((word) => word !== destination), destination }
}

/** The same search with every action left out, so that it prints what the real one would act on. */
function harmlessFind(args: string[]): string[] {
  const harmless: string[] = []
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? ''
    const isAction = FIND_ACTION.test(arg) || /^-(delete|f?ls|f?print[0f]?)$/.test(arg)
    if (FIND_ACTION.test(arg)) while (at < args.length && !/^[;+]$/.test(args[at] ?? '')) at++
    else if (isAction) at += Number(/^-f(ls|print)/.test(arg)) + Number(arg.endsWith('printf'))
    harmless.push(isAction ? '-print0' : arg)
  }
  return harmless.includes('-print0') ? harmless : [...harmless, '-print0']
}

const flatten = (steps: Step[]): Step[] =>
  steps.flatMap((step) => (step.kind === 'subshell' ? flatten(step.steps) : step))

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
  moves: [],
  overwritten: [],
  copied: [],
  mentioned: [],
  refusesHardLinks: false,
  downloads: false,
  mentionsStash: /\bstash\b/.test(source),
  mentionsRepository: /\.git\b|\.[*[]|pwd|\bls\s+-\w*a|\bfind\b/i.test(source),
})

/** For code in another language, of which only the paths that it spells out are known. */
export const targetsOfCode = (code: string, folder: string, home: string): Targets => ({
  ...noTargets(code),
  mentioned: mentionsIn(code, [folder], home),
})

export function targetsOfLine(line: string, cwd: string, facts: ShellFacts): Targets {
  const targets = noTargets(line)
  const home = facts.variable('HOME') ?? ''
  // A `cd` may fail or end with its subshell, so every folder that the line has been in stays possible.
  let folders = [cwd]
  let assigned = new Map<string, string[]>()
  const searches: Listing[] = []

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
        valuesOf(word, folder).flatMap((text) => {
          if (word.kind !== 'dynamic') return text === '' ? [] : { folder, text }
          if (!/^([$`]|\{\}|$)/.test(text)) return { folder, text: text.replace(EXPANSION, '*') }
          onUnknown?.(text)
          return []
        }),
      ),
    )
  }

  function readFind(args: Word[]): void {
    const expression = args.findIndex(({ text }) => /^([(!]|-(?![HLPE]$))/.test(text))
    const starts = operandWords(expression < 0 ? args : args.slice(0, expression))
    const fallback = operandsOf(starts.length > 0 ? starts : [{ text: '.', kind: 'literal' }])
    // Without a shell, only plain words mean what they would in the line.
    const isPlain = args.every(({ kind }) => kind === 'literal')
    const harmless = isPlain ? harmlessFind(textsOf(args)) : []
    const found = folders.map((folder): Listing => ({ program: 'find', folder, args: harmless, fallback }))
    ;(textsOf(args).includes('-delete') ? targets.listed : searches).push(...found)
  }

  function readGit(args: Word[]): void {
    const texts = textsOf(args)
    const at = texts.findIndex((text, index) => !text.startsWith('-') && !/^-[cC]$/.test(texts[index - 1] ?? ''))
    const inner = texts.slice(0, at).includes('-C') ? (texts[texts.indexOf('-C') + 1] ?? '.') : '.'
    if (texts[at] === 'rm' && !texts.includes('--cached'))
      targets.removed.push(...operandsOf(operandWords(args.slice(at + 1))))
    if (texts[at] !== 'clean') return
    const isPlain = args.every(({ kind }) => kind === 'literal')
    const dryRun = ['clean', '--dry-run', ...texts.slice(at + 1)]
      .map((text) => (/^-[dfiqnxX]+$/.test(text) ? text.replace(/[iq]/g, 'n') : text))
      .filter((text) => !/^--(q|i|no-)/.test(text))
    for (const folder of folders.map((outer) => resolve(outer, inner)))
      targets.listed.push({ program: 'git', folder, args: isPlain ? dryRun : [], fallback: [{ folder, text: '.' }] })
  }

  function readCommand(words: Word[], input: Word | undefined, depth: number, isInFile: boolean): void {
    const [name, ...args] = words
    if (!name || depth > 2 * LIMIT.depth) return
    const program = programOf(name.text)
    const line = [program, ...textsOf(args)].join(' ')
    const named = (): Operand[] => operandsOf(operandWords(args))
    function removeUnknown(text: string): void {
      if (searches.length > 0 && /^(\{\}|$|(\$\(|`)find )/.test(text)) targets.listed.push(...searches.splice(0))
      // Build scripts are full of `rm "$file"`, and keeping the whole project for each would slow every build.
      else targets.removesUnknown ||= !isInFile
    }

    if (/^(cd|pushd)$/.test(program)) {
      const reached = named().map(({ folder, text }) => resolve(folder, text))
      folders = [...new Set([...reached, ...folders])].slice(0, LIMIT.folders)
    } else if (REMOVES.test(program)) targets.removed.push(...operandsOf(operandWords(args), removeUnknown))
    else if (program === 'find') readFind(args)
    else if (program === 'git') readGit(args)
    else if (MOVES.test(program) || COPIES.test(program)) {
      const { sources, destination } = transferOf(args)
      const places = operandsOf(destination ? [destination] : [])
      const moves = MOVES.test(program) || line.includes(' --remove-source-files')
      if (!moves) targets.copied.push(...operandsOf(sources))
      if (!moves) targets.overwritten.push(...places)
      else
        for (const place of places.length > 0 ? places : [undefined])
          targets.moves.push({ sources: operandsOf(sources), destination: place })
      if (/^rsync.* --del/.test(line)) targets.removed.push(...places)
    } else if (COMPRESSES.test(program)) {
      targets.copied.push(...named())
      targets.overwritten.push(...named())
      targets.refusesHardLinks = true
    } else if (READS.test(program)) {
      targets.copied.push(...named().map(({ folder, text }) => ({ folder, text: text.replace(/^if=/, '') })))
      if (/^tar.* --remove-files|^zip.* (-[a-zA-Z]*m|--move)/.test(line)) targets.removed.push(...named())
    } else if (WRITES.test(program) || EDITS_IN_PLACE.test(line)) targets.overwritten.push(...named())
    targets.downloads ||= DOWNLOADS.test(program)

    const { commands, scripts } = innerOf(words, input)
    for (const inner of commands) readCommand(inner, undefined, depth + 1, isInFile)
    for (const { text } of scripts) readScript(text, depth + 1, isInFile)
    const file = /^(sh|bash|zsh|source|\.)$/.test(program) ? operandWords(args)[0] : name
    if (scripts.length > 0 || !file?.text.endsWith('.sh')) return
    for (const { folder, text } of operandsOf([file]))
      readScript(facts.readScript(resolve(folder, text)) ?? '', depth + 1, true)
  }

  function readScript(source: string, depth: number, isInFile: boolean): void {
    if (depth > LIMIT.depth) return
    assigned = new Map([...assigned, ...assignedIn(source, facts.variable('TMPDIR') ?? '')])
    const parsed = facts.parse?.(source)
    for (const step of flatten(parsed?.steps ?? [])) {
      if (step.kind === 'command') readCommand(step.words, step.input, depth, isInFile)
      if (step.kind === 'redirect')
        targets[step.access === 'write' ? 'overwritten' : 'copied'].push(...operandsOf([step.target]))
    }
    if (!parsed || parsed.broken)
      for (const words of roughCommands(source)) readCommand(words, undefined, depth, isInFile)
    targets.mentioned.push(...mentionsIn(source, folders, home))
  }

  readScript(line, 0, false)
  return targets
}
