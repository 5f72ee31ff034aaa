// The built-in list: commands that change nothing and run nothing, and what each of them opens.
import { hasFlag, splitArguments, type Arguments } from './flags'
import type { GitReading } from './line'
import { gitReading } from './read-only-git'

export interface Reading {
  paths: string[]
  /** It prints from files below its paths. With these arguments, ripgrep lists them. */
  below?: string[]
  git?: GitReading & { folder: string }
}

type Reader = (args: string[]) => Reading | undefined

const reader =
  (flags: string, read: (args: Arguments) => Reading | undefined): Reader =>
  (args) => {
    const split = splitArguments(args, flags)
    return split && read(split)
  }
const opensNothing = (flags: string): Reader => reader(flags, () => ({ paths: [] }))
const orHere = (paths: string[]): string[] => (paths.length > 0 ? paths : ['.'])
const lists = (flags: string): Reader => reader(flags, ({ operands }) => ({ paths: orHere(operands) }))
/** Outside GNU, what follows the first operand is a file even if it looks like a flag or its value. */
const opens =
  (flags: string, most = Infinity): Reader =>
  (args) =>
    reader(flags, ({ operands }) => {
      const paths = args.slice(operands.length > 0 ? args.indexOf(operands[0] ?? '') : args.length)
      return operands.length > most ? undefined : { paths: paths.filter((path) => path !== '-') }
    })(args)

const EVERYTHING = ['--hidden', '--no-ignore']
const searched = (args: Arguments): string[] => args.operands.slice(hasFlag(args, '-e --regexp --files') ? 0 : 1)

const RG_SELECTS = '-g -t -T -u -. --glob --iglob --type --type-not --hidden --no-ignore --no-ignore-vcs --max-depth'
const rg = reader(
  '-nNiSsFwxvlcoqHIUPapu0. -egtTABCmMr= --regexp= --glob= --iglob= --type= --type-not= --context= --after-context= --before-context= --max-count= --max-columns= --max-depth= --replace= --color= --sort= --hidden --no-ignore --no-ignore-vcs --files --files-with-matches --files-without-match --count --count-matches --line-number --no-line-number --ignore-case --smart-case --case-sensitive --fixed-strings --word-regexp --invert-match --only-matching --multiline --pcre2 --heading --no-heading --with-filename --no-filename --column --vimgrep --json --stats --trim --quiet --no-messages --version',
  (args) => {
    const paths = orHere(searched(args))
    if (hasFlag(args, '--files --version')) return { paths }
    const selects = args.flags
      .filter(({ name }) => RG_SELECTS.split(' ').includes(name))
      // After a short flag, ripgrep drops an equals sign.
      .flatMap(({ name, value }) => (value === undefined ? [name] : [name, value.replace(/^=/, '')]))
    return { paths, below: selects }
  },
)

const grep = reader(
  '-# -nirEFGPwxvlLcoqsHhIa -eABCm= --regexp= --include= --exclude= --exclude-dir= --max-count= --color? --colour? --context? --recursive --line-number --ignore-case --extended-regexp --fixed-strings --word-regexp --invert-match --files-with-matches --count --only-matching --quiet',
  (args) => {
    if (!hasFlag(args, '-r --recursive')) return { paths: searched(args) }
    const values = (flag: string): string[] =>
      args.flags.flatMap(({ name, value = '' }) => (name === flag ? value : []))
    // Only patterns that grep and ripgrep read alike may narrow the listing.
    const isPlain = (glob: string): boolean => /^[\w*.-]+$/.test(glob)
    const included = values('--include').every(isPlain) && !hasFlag(args, '--exclude') ? values('--include') : []
    const skipped = values('--exclude-dir').filter(isPlain)
    const globs = [...included, ...skipped.map((name) => `!${name}/`)]
    return { paths: orHere(searched(args)), below: [...EVERYTHING, ...globs.map((glob) => `--glob=${glob}`)] }
  },
)

const FIND_FLAG = /^([!()]|-(not|o|or|a|and|print0?|prune|empty|depth|xdev|ls|quit|executable|readable))$/
const FIND_TEST = /^-(i?name|i?path|i?regex|type|m(ax|in)depth|size|[acm](time|min)|perm|user|group|printf)$/

function find(args: string[]): Reading | undefined {
  const first = [...args, '-'].findIndex((text) => /^[-!(]/.test(text))
  for (let at = first; at < args.length; at++) {
    if (FIND_TEST.test(args[at] ?? '')) at++
    else if (!FIND_FLAG.test(args[at] ?? '')) return undefined
  }
  return { paths: orHere(args.slice(0, first)) }
}

/** Only the form that prints a range of lines: sed's language can write files and run commands. */
const sed: Reader = ([flag, script = '', ...paths]) =>
  flag === '-n' && /^((\d+|\$)(,(\+?\d+|\$))?p;?)+$/.test(script) && !paths.some((path) => path.startsWith('-'))
    ? { paths }
    : undefined

function test(args: string[]): Reading | undefined {
  const [operator = '', ...paths] = args[0] === '!' ? args.slice(1) : args
  return /^-[defLrswx]$/.test(operator) && paths.length === 1 ? { paths } : undefined
}

const anyWords: Reader = () => ({ paths: [] })

const READERS = new Map<string, Reader>(
  Object.entries({
    echo: anyWords,
    true: anyWords,
    false: anyWords,
    rg,
    grep,
    find,
    sed,
    test,
    git: gitReading,
    '[': (args) => (args.at(-1) === ']' ? test(args.slice(0, -1)) : undefined),
    printf: ([format = '-']) => (/^-|%[^%a-z]*l*n/i.test(format) ? undefined : { paths: [] }),
    pwd: opensNothing('-LP'),
    which: opensNothing('-a'),
    whoami: opensNothing(''),
    uname: opensNothing('-amnrsv'),
    basename: opensNothing('-a -s='),
    dirname: opensNothing(''),
    tr: opensNothing('-cds'),
    ls: lists(
      '-1aAlhRdFtrSisnpgoGcuC --all --almost-all --human-readable --recursive --color? --group-directories-first',
    ),
    du: lists('-achkms -d= --max-depth='),
    tree: lists('-adfF -LI= --dirsfirst --noreport --gitignore'),
    stat: opens('-c='),
    realpath: opens(''),
    cat: opens('-AbEensTtv --number'),
    nl: opens('-bwsnv='),
    head: opens('-# -qv -nc= --lines= --bytes='),
    tail: opens('-# -qv -nc= --lines= --bytes='),
    wc: opens('-clmwL --lines --words --bytes'),
    cut: opens('-s -bcdf='),
    sort: opens('-bfghnrsuV -kt='),
    // A second operand is written to.
    uniq: (args) => (args.slice(0, -1).every((text) => /^-[cdiu]+$/.test(text)) ? opens('-cdiu', 1)(args) : undefined),
  } satisfies Record<string, Reader>),
)

export const isListed = (name: string): boolean => READERS.has(name)

export const readingOf = ([name = '', ...args]: string[]): Reading | undefined => READERS.get(name)?.(args)
