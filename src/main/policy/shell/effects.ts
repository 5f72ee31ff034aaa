// What well-known programs do to the paths among their arguments.
import { programOf, textsOf, type Word } from './line'

export interface Effects {
  removes?: Word[]
  /** It may take these away, or name them for a later command of the line to remove. */
  exposes?: Word[]
  moves?: { sources: Word[]; destination?: Word }
  /** It writes to these, or replaces them by another form of them. */
  overwrites?: Word[]
  /** Set if their old content is then gone: the file itself is written, or a new file takes its name. */
  leavesThem?: 'truncated' | 'replaced'
  /** What it makes may be a copy of these. */
  copies?: Word[]
  /** A harmless run of the same program, in the folder `within`, lists what it finds. All of that lies under `starts`. */
  search?: { program: 'find' | 'git'; within: string; args: string[]; starts: Word[]; removes: boolean }
  /** The file with the program that it runs. */
  runs?: Word
  /** The name of the script in package.json that it runs. */
  packageScript?: string
  traits?: Trait[]
}

/**
 * `refusesHardLinks`: gzip and its kin leave a file that has a second name alone. `makesCopies`: it downloads or packs,
 * and the source stays. `selfContained`: it writes only what its own arguments say. `usesStash` and `writesIndex` are git's.
 */
export type Trait = 'refusesHardLinks' | 'makesCopies' | 'selfContained' | 'usesStash' | 'writesIndex'

const REMOVES = /^(rm|unlink|del|erase|rd|rmdir|ri|remove-item|rimraf)$/
const MOVES = /^(mv|move|mi|move-item) |^rsync.* --remove-source-files/
const COPIES = /^(cp|copy|copy-item|install|rsync)$/
const COMPRESSES = /^(gzip|gunzip|pigz|bzip2|bunzip2|xz|unxz|lzma|zstd|unzstd|lz4|compress)$/
const READS = /^(cat|zcat|tar|zip|unzip|7z|7za|unrar|dd)$/
const REMOVES_WHAT_IT_PACKS = /^tar.* --remove-files|^zip.* (-[a-zA-Z]*m|--move)/
const APPENDS = /^tee (.* )?(-[a-z]*a|--append)/
const TRUNCATES = /^(tee|truncate|shred)$/
const REPLACES = /^(sed|perl) (.* )?(-[a-zA-Z]*i|--in-place)/
const MAKES_COPIES = /^(curl|wget|scp|sftp) |^(npm|pnpm|yarn) pack\b|^(uv|poetry|python3? -m) build\b/
const SELF_CONTAINED = /^(echo|printf|touch|mkdir|seq|date|true|sleep|chmod)$/
const INTERPRETERS = /^(sh|bash|zsh|source|\.|python[\d.]*|node|tsx|deno|bun|ruby|perl|php)$/
const FIND_ACTION = /^-(exec|execdir|ok|okdir)$/
const HERE: Word = { text: '.', kind: 'literal' }

export function operandWords(args: Word[]): Word[] {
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

/** Without a shell, only plain words mean what they would in the line. */
const arePlain = (args: Word[]): boolean => args.every(({ kind }) => kind === 'literal')

function effectsOfFind(args: Word[]): Effects {
  const expression = args.findIndex(({ text }) => /^([(!]|-(?![HLPE]$))/.test(text))
  const starts = operandWords(expression < 0 ? args : args.slice(0, expression))
  return {
    search: {
      program: 'find',
      within: '.',
      args: arePlain(args) ? harmlessFind(textsOf(args)) : [],
      starts: starts.length > 0 ? starts : [HERE],
      removes: textsOf(args).includes('-delete'),
    },
  }
}

function effectsOfGit(args: Word[]): Effects {
  const texts = textsOf(args)
  const at = texts.findIndex((text, index) => !text.startsWith('-') && !/^-[cC]$/.test(texts[index - 1] ?? ''))
  const line = texts.slice(at).join(' ')
  const operands = operandWords(args.slice(at + 1))
  if (/^clean\b/.test(line)) {
    const dryRun = ['clean', '--dry-run', ...texts.slice(at + 1)]
      .map((text) => (/^-[dfiqnxX]+$/.test(text) ? text.replace(/[iq]/g, 'n') : text))
      .filter((text) => !/^--(q|i|no-)/.test(text))
    const within = texts.slice(0, at).includes('-C') ? (texts[texts.indexOf('-C') + 1] ?? '.') : '.'
    return { search: { program: 'git', within, args: arePlain(args) ? dryRun : [], starts: [HERE], removes: true } }
  }
  if (/^(worktree remove|submodule deinit)\b/.test(line)) return { removes: operands.slice(1) }
  if (/^(archive|bundle)\b/.test(line)) return { traits: ['makesCopies'] }
  if (/^stash\b/.test(line)) return { exposes: / (-\w*a|--all)\b/.test(line) ? [HERE] : [], traits: ['usesStash'] }
  const writesIndex = /^(add|mv|rm|reset)\b|^(restore|apply) .*--(staged|cached|index)/.test(line)
  return { removes: /^rm (?!.*--cached)/.test(line) ? operands : [], traits: writesIndex ? ['writesIndex'] : [] }
}

export function effectsOf([name, ...args]: Word[]): Effects {
  const program = programOf(name?.text ?? '')
  const line = [program, ...textsOf(args)].join(' ')
  const operands = operandWords(args)
  if (program === 'find') return effectsOfFind(args)
  if (program === 'git') return effectsOfGit(args)
  if (REMOVES.test(program)) return { removes: operands }
  if (MOVES.test(line)) return { moves: transferOf(args) }
  if (COPIES.test(program) || program === 'ln') {
    const { sources, destination } = transferOf(args)
    const overwrites = destination ? [destination] : []
    if (program === 'ln') return { exposes: sources, overwrites: /^ln .*-\w*f/.test(line) ? overwrites : [] }
    return {
      copies: sources,
      overwrites,
      leavesThem: /^install|^rsync(?!.* --(inplace|append))/.test(line) ? 'replaced' : 'truncated',
      removes: /^rsync.* --del/.test(line) ? overwrites : [],
      traits: ['makesCopies'],
    }
  }
  if (program === 'ls') return { exposes: operands }
  if (COMPRESSES.test(program)) return { copies: operands, overwrites: operands, traits: ['refusesHardLinks'] }
  if (SELF_CONTAINED.test(program) || line === 'cat') return { traits: ['selfContained'] }
  if (READS.test(program)) {
    const copies = operands.map((word) => ({ ...word, text: word.text.replace(/^if=/, '') }))
    const overwrites =
      program === 'dd'
        ? operands.filter(({ text }) => text.startsWith('of=')).map((word) => ({ ...word, text: word.text.slice(3) }))
        : []
    return { copies, overwrites, leavesThem: 'truncated', removes: REMOVES_WHAT_IT_PACKS.test(line) ? operands : [] }
  }
  if (APPENDS.test(line)) return { overwrites: operands }
  if (TRUNCATES.test(program)) return { overwrites: operands, leavesThem: 'truncated' }
  if (REPLACES.test(line)) return { overwrites: operands, leavesThem: 'replaced' }
  if (MAKES_COPIES.test(line)) return { traits: ['makesCopies'] }
  const packageScript = /^(?:npm run(?:-script)?|(?:pnpm|yarn|bun)(?: run)?) (\S+)/.exec(line)?.[1]
  return { packageScript, runs: INTERPRETERS.test(program) ? operands[0] : name?.text.includes('/') ? name : undefined }
}
