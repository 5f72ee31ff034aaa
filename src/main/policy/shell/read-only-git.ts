// The git commands that only read, and the repository settings under which that holds.
import { GREP_WORDS, hasFlag, splitArguments, type Arguments, type Reading } from './reading'

const DIFF =
  '-pwbRz -UM? --patch --unified? --stat? --numstat --shortstat --summary --name-only --name-status --no-patch -s --color? --no-color --word-diff? --diff-filter? --no-renames --find-renames? --ignore-all-space --ignore-space-change --no-ext-diff --no-textconv --color-words? --ignore-blank-lines --ignore-space-at-eol --minimal --patience --histogram --compact-summary'
const LOG = `${DIFF} -# -i -nSG= --max-count= --skip= --since= --until= --after= --before= --author= --grep= --date= --format? --pretty? --decorate? --no-decorate --oneline --graph --all --branches? --tags? --remotes? --reverse --merges --no-merges --first-parent --follow --abbrev-commit --left-right --all-match --invert-grep --regexp-ignore-case --topo-order --date-order`

const FLAGS = new Map(
  Object.entries({
    status: '-sbz -u? --short --branch --porcelain? --untracked-files? --ignored?',
    diff: `${DIFF} --cached --staged --merge-base --check --quiet --exit-code`,
    log: LOG,
    show: LOG,
    blame: '-wsel -L= --porcelain --line-porcelain --date=',
    grep: `-# -niIEFGPwvlLchHoqapWz -eABCm= ${GREP_WORDS} --after-context= --before-context= --context= --max-depth= --name-only --cached --heading --break --full-name --column --show-function --function-context --all-match --and --or --not --no-color`,
    config:
      '-lz --get --get-all --get-regexp --list --all --global --local --system --show-origin --show-scope --name-only --null --bool --int --type=',
    worktree: '-vz --porcelain --verbose',
    reflog: '-# -n= --oneline --date= --all',
    shortlog: '-nse --numbered --summary --email --all --no-merges --since= --until=',
    'check-ignore': '-vqn --verbose --quiet --non-matching --no-index',
    'show-ref': '-dq --head --heads --tags --verify --quiet',
    'for-each-ref': '--sort= --format= --count=',
    'count-objects': '-vH',
    branch:
      '-arvl --all --remotes --verbose --list --show-current --no-color --sort= --format= --merged --no-merged --contains',
    tag: '-l -n? --list --sort= --contains --points-at=',
    remote: '-v --verbose',
    describe: '--tags --always --long --abbrev?',
    'merge-base': '--all --is-ancestor',
    'rev-list': '-# -n= --count --all --left-right --max-count= --no-merges',
    'ls-files': '-cdmosz --cached --deleted --modified --others --stage --exclude-standard --full-name --error-unmatch',
    'ls-tree': '-rdtlz --name-only',
    'rev-parse':
      '-q --quiet --verify --short? --abbrev-ref? --symbolic-full-name --show-toplevel --show-prefix --git-dir --is-inside-work-tree',
  }),
)

const PRINTS_LINES = '--color-words --minimal --patience --histogram -p --patch -U --unified --word-diff --check'
const PRINTS_NAMES = '--stat --compact-summary --numstat --shortstat --summary --name-only --name-status -s --no-patch'
const SHAPES_OUTPUT = `${PRINTS_LINES} ${PRINTS_NAMES} --graph --oneline --format --pretty --color`.split(' ')

/** The starts of the keys that `git config` would print. Undefined where it would write. */
function settingsReadBy(args: Arguments): string[] | undefined {
  const { operands } = args
  if (hasFlag(args, '-l --list') || operands.join() === 'list') return ['']
  if (hasFlag(args, '--get-regexp')) return [/^\^(\w+)\\?\.[\w.*]*$/.exec(operands[0] ?? '')?.[1] ?? '']
  const [key = '', ...values] = operands.slice(operands[0] === 'get' ? 1 : 0)
  return key.includes('.') && values.length === 0 ? [key] : undefined
}

/** Leaves files out, so it opens none. */
const EXCLUDING_PATHSPEC = /^:([!^]|\(exclude\))/

export function gitReading(words: string[]): Reading | undefined {
  if (words.length === 1 && words[0] === '--version') return { paths: [] }
  const rest = words.slice(words[0] === '--no-pager' ? 1 : 0)
  const [, folder = '.'] = rest[0] === '-C' ? rest.splice(0, 2) : []
  if (rest[0] === '--no-pager') rest.shift()
  const name = rest.shift() ?? ''
  const opensNoFile = (settings?: string[]): Reading => ({
    paths: ['.'],
    git: { folder, objects: [], fromTop: [], settings },
  })
  if (name === 'stash' && rest.join() === 'list') return opensNoFile()
  if (name === 'remote' && /^get-url( --push| --all)* \w[\w.-]*$/.test(rest.join(' ')))
    return opensNoFile(['remote.', 'url.'])
  const listed = FLAGS.get(name)
  const args = listed === undefined ? undefined : splitArguments(rest, listed)
  if (!args) return undefined
  if (name === 'worktree') return rest[0] === 'list' && args.operands.length === 1 ? opensNoFile() : undefined
  if (name === 'reflog') return /^(show)?$/.test(args.operands.join()) ? opensNoFile() : undefined
  if (name === 'config') {
    const settings = settingsReadBy(args)
    // After the first operand, what looks like a flag is a value to write.
    const keys = args.operands.slice(/^(get|list)$/.test(rest[0] ?? '') ? 1 : 0)
    const endsWithOperands = keys.length === 0 || rest.indexOf(keys[0] ?? '') === rest.length - keys.length
    return settings && endsWithOperands && !rest.includes('--') ? opensNoFile(settings) : undefined
  }

  const operands = args.operands.slice(name === 'grep' && !hasFlag(args, '-e') ? 1 : 0)
  const afterDashes = args.operands.slice(args.leading)
  // With an operand, these create what it names.
  const onlyLists = name !== 'remote' && hasFlag(args, '-l --list --contains --merged --no-merged')
  if (/^(branch|tag|remote)$/.test(name) && operands.length > 0 && !onlyLists) return undefined
  // Before `--`, `git grep` takes revisions, whose files are not known here.
  if (name === 'grep' && rest.includes('--') && operands.length !== afterDashes.length) return undefined

  const git: NonNullable<Reading['git']> = { folder, objects: [], fromTop: [] }
  const paths = ['.']
  for (const operand of operands) {
    if (afterDashes.includes(operand) && EXCLUDING_PATHSPEC.test(operand)) continue
    const inTree = /^[\w./~^@-]+:([^:]*)$/.exec(operand)?.[1]
    if (!operand.includes(':')) paths.push(operand)
    else if (name !== 'show' || inTree === undefined) return undefined
    else (/^\.\.?\//.test(inTree) ? paths : git.fromTop).push(inTree)
  }
  if (name === 'grep') {
    git.listing = ['ls-files', '-z', '--full-name', '--recurse-submodules', '--', ...operands]
    // No revision has a `*` in such a plain name.
    git.mustExist = rest.includes('--') ? [] : operands.filter((operand) => !/^[\w./-]*\*[\w./*-]*$/.test(operand))
  }
  if (/^(diff|log|show)$/.test(name)) {
    git.objects = args.operands.slice(0, args.leading).filter((operand) => !operand.includes(':'))
    const onlyFiles = operands.length > 0 && operands.every((operand) => operand.indexOf(':') > 0)
    if (!onlyFiles && (hasFlag(args, PRINTS_LINES) || (name !== 'log' && !hasFlag(args, PRINTS_NAMES)))) {
      const selects = args.flags
        .filter((flag) => !SHAPES_OUTPUT.includes(flag.name))
        .map((flag) =>
          flag.value === undefined ? flag.name : flag.name + (flag.name[1] === '-' ? '=' : '') + flag.value,
        )
      const format = name === 'diff' ? [] : ['--format=']
      const dashes = afterDashes.length > 0 ? ['--', ...afterDashes] : []
      git.listing = [name, '--name-status', '-z', ...format, ...selects, ...git.objects, ...dashes]
    }
  }
  return { paths, git }
}

/** Git adds settings that name a program all the time, so those that cannot are listed. Hooks are checked apart. */
const INERT_KEYS = [
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|safecrlf|eol|worktree|hookspath|sparsecheckout(cone)?|untrackedcache|longpaths|quotepath|editor|sshcommand|whitespace|abbrev)$/,
  /^remote\..+\.(url|pushurl|fetch|push|tagopt|prune|mirror|gh-resolved)$/,
  // A draft's repository has these.
  /^url\..+\.pushinsteadof$|^(author|committer)\.|^gpg\.format$|^core\.(excludesfile|attributesfile)$/,
  /^submodule\.(.+\.)?(url|active|branch|ignore|recurse)$/,
  /^extensions\.(objectformat|worktreeconfig|refstorage)$/,
  /^lfs\.(repositoryformatversion|.+\.(access|locksverify))$/,
  /^merge\.(conflictstyle|ff|log)$|^status\.(showuntrackedfiles|short|branch)$|^log\.(date|decorate)$/,
  /^diff\.(algorithm|renames|colormoved|mnemonicprefix)$/,
  /^(branch|user|alias|color|advice|commit|tag|push|pull|fetch|rebase|rerere|init|gc|maintenance|gui|index|http|credential|include|includeif)\./,
]

export const riskyKey = (keys: string[]): string | undefined =>
  keys.find((key) => !INERT_KEYS.some((inert) => inert.test(key)))
