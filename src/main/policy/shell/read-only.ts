// The built-in list: commands that change nothing and run nothing, and what each of them opens.
import { gitReading } from './read-only-git'
import { GREP_WORDS, hasFlag, splitArguments, type Arguments, type Reading } from './reading'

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
const searched = (args: Arguments): string[] =>
  args.operands.slice(hasFlag(args, '-e --regexp -f --file --files') ? 0 : 1)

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
  `-# -nirREFGPwxvlLcoqsHhIabzZTU -efABCm= ${GREP_WORDS} --regexp= --file= --include= --exclude= --exclude-dir= --colour? --context? --after-context= --before-context= --binary-files= --recursive --dereference-recursive --line-regexp --with-filename --no-filename --no-messages --silent --line-buffered --byte-offset --null-data --no-group-separator`,
  (args) => {
    // GNU takes the next word for its value, and BSD does not.
    if (args.flags.some(({ name, value }) => name === '--context' && value === undefined)) return undefined
    const values = (flag: string): string[] =>
      args.flags.flatMap(({ name, value = '' }) => (name === flag ? value : []))
    const patterns = [...values('-f'), ...values('--file')].filter((path) => path !== '-')
    const follows = hasFlag(args, '-R --dereference-recursive')
    if (!follows && !hasFlag(args, '-r --recursive')) return { paths: searched(args), touched: patterns }
    // Only patterns that grep and ripgrep read alike may narrow the listing.
    const isPlain = (glob: string): boolean => /^[\w*.-]+$/.test(glob)
    const included = values('--include').every(isPlain) && !hasFlag(args, '--exclude') ? values('--include') : []
    const skipped = values('--exclude-dir').filter(isPlain)
    const globs = [...included, ...skipped.map((name) => `!${name}/`)]
    const below = [...EVERYTHING, ...(follows ? ['--follow'] : []), ...globs.map((glob) => `--glob=${glob}`)]
    return { paths: orHere(searched(args)), below, touched: patterns }
  },
)

const FIND_FLAG = /^([!()]|-(not|o|or|a|and|print0?|prune|empty|depth|xdev|ls|quit|executable|readable))$/
const FIND_TEST =
  /^-(i?name|i?path|i?regex|type|m(ax|in)depth|size|[acm](time|min)|perm|user|group|printf|iwholename|wholename|newermt|regextype)$/

function find(args: string[]): Reading | undefined {
  const first = [...args, '-'].findIndex((text) => /^[-!(]/.test(text))
  for (let at = first; at < args.length; at++) {
    if (FIND_TEST.test(args[at] ?? '')) at++
    else if (!FIND_FLAG.test(args[at] ?? '')) return undefined
  }
  return { paths: orHere(args.slice(0, first)) }
}

const SED_PATTERN = String.raw`(?:[^/\\[\n]|\\.|\[(?!\^\])[^\]/\\[\n]+\])*`
const SED_ADDRESS = String.raw`(?:\d+|\$|/${SED_PATTERN}/)`
const SED_COMMAND = String.raw`(?:${SED_ADDRESS}(?:,\+?${SED_ADDRESS})?)?(?:[pdq=]|s/${SED_PATTERN}/(?:[^/\\\n]|\\.)*/[gpI\d]*)`
const SED_SCRIPT = new RegExp(`^${SED_COMMAND}(?:; ?${SED_COMMAND})*;?$`)

/** Only the forms that print lines or replace text on the way: sed's language can write files and run commands. */
function sed(args: string[]): Reading | undefined {
  const [script = '', ...paths] = args.slice([...args, ''].findIndex((text) => !/^-[nEr]+$/.test(text)))
  return SED_SCRIPT.test(script) && !paths.some((path) => path.startsWith('-')) ? { paths } : undefined
}

/** Only a range of lines, or some of their fields, for the same reason. */
const AWK_SCRIPT =
  /^(NR *[<>=]=? *\d+( *(&&|,) *NR *[<>=]=? *\d+)?)? *(\{ *print(?:[ ,]|\$\d|\$?N[RF]|"[\w :-]*")*\})?$/

const awk = reader('-F=', ({ operands: [script = '', ...paths] }) => (AWK_SCRIPT.test(script) ? { paths } : undefined))

/** A filter can print the environment, and load files as modules. */
const jq = reader(
  '-rcesSjM --raw-output --compact-output --sort-keys --slurp',
  ({ operands: [filter = '', ...paths] }) => (/env|import|include|module/i.test(filter) ? undefined : { paths }),
)

/** Given folders, it prints from the files in them, through links too. */
const diff = reader(
  '-uqrsNawbBiypctZ -UCWx= --unified? --brief --recursive --new-file --text --side-by-side --suppress-common-lines --report-identical-files --ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-case --strip-trailing-cr --color? --exclude= --label= --width=',
  (args) => {
    const paths = args.operands.filter((path) => !/^(-|\/dev\/null)$/.test(path))
    const depth = hasFlag(args, '-r --recursive') ? [] : ['--max-depth=1']
    return { paths, below: paths.length > 0 ? [...EVERYTHING, '--follow', ...depth] : undefined }
  },
)

/** An operand that is no format sets the clock. */
const date = reader('-uR -I? -d= --utc --date= --iso-8601? --rfc-3339= --rfc-email', ({ operands }) =>
  operands.every((text) => text.startsWith('+')) ? { paths: [] } : undefined,
)

function test(args: string[]): Reading | undefined {
  const [operator = '', ...paths] = args[0] === '!' ? args.slice(1) : args
  if (paths.length === 2 && /^(-(eq|ne|[lg][te])|!?=)$/.test(paths[0] ?? '')) return { paths: [] }
  return /^-[defLrswx]$/.test(operator) && paths.length === 1 ? { paths } : undefined
}

/** For a command that opens nothing, and is harmless with exactly these arguments. */
const shaped =
  (shape: RegExp): Reader =>
  (args) =>
    shape.test(args.join(' ')) ? { paths: [] } : undefined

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
    awk,
    jq,
    diff,
    date,
    test,
    sleep: shaped(/^\d*\.?\d+[smh]?$/),
    exit: shaped(/^\d*$/),
    set: shaped(/^(-[eu]+|-[eu]*o pipefail)( -[eu]+| -o pipefail)*$/),
    command: shaped(/^-[vV]( \w[\w.+-]*)+$/),
    type: shaped(/^(-[apt] )?\w[\w.+-]*( \w[\w.+-]*)*$/),
    hostname: shaped(/^$/),
    id: shaped(/^(-[ugGn]+)?$/),
    nproc: shaped(/^$/),
    seq: shaped(/^\d{1,6}( \d{1,6}){0,2}$/),
    df: lists('-hkT'),
    cmp: opens('-bls -n= --silent --quiet'),
    comm: opens('-123'),
    file: opens('-bi --brief --mime --mime-type --mime-encoding'),
    readlink: opens('-f'),
    tac: opens(''),
    paste: opens('-s -d='),
    column: opens('-t -s='),
    od: opens('-bcx -AtNj='),
    hexdump: opens('-Cc -ns='),
    md5sum: opens(''),
    sha1sum: opens(''),
    sha256sum: opens(''),
    shasum: opens('-a='),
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
