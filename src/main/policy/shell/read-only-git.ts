// The git commands that only read, and the repository settings under which that holds.
import { hasFlag, splitArguments } from './flags'
import type { Reading } from './read-only'

const DIFF =
  '-pwbRz -UM? --patch --unified? --stat? --numstat --shortstat --summary --name-only --name-status --no-patch -s --color? --no-color --word-diff? --diff-filter? --no-renames --find-renames? --ignore-all-space --ignore-space-change --no-ext-diff --no-textconv'
const LOG = `${DIFF} -# -i -nSG= --max-count= --skip= --since= --until= --after= --before= --author= --grep= --date= --format? --pretty? --decorate? --no-decorate --oneline --graph --all --branches? --tags? --remotes? --reverse --merges --no-merges --first-parent --follow --abbrev-commit --left-right`

const FLAGS = new Map(
  Object.entries({
    status: '-sbz -u? --short --branch --porcelain? --untracked-files? --ignored?',
    diff: `${DIFF} --cached --staged --merge-base --check --quiet --exit-code`,
    log: LOG,
    show: LOG,
    blame: '-wsel -L= --porcelain --line-porcelain --date=',
    grep: '-niIEFPwvlLcho -eABC= --line-number --ignore-case --name-only --count --cached',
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

const PRINTS_LINES = '-p --patch -U --unified --word-diff --check'
const PRINTS_NAMES = '--stat --numstat --shortstat --summary --name-only --name-status -s --no-patch'
const SHAPES_OUTPUT = `${PRINTS_LINES} ${PRINTS_NAMES} --graph --oneline --format --pretty --color`.split(' ')

export function gitReading(words: string[]): Reading | undefined {
  if (words.length === 1 && words[0] === '--version') return { paths: [] }
  const rest = words.slice(words[0] === '--no-pager' ? 1 : 0)
  const [, folder = '.'] = rest[0] === '-C' ? rest.splice(0, 2) : []
  if (rest[0] === '--no-pager') rest.shift()
  const name = rest.shift() ?? ''
  if (name === 'stash' && rest.join() === 'list') return { paths: ['.'], git: { folder, objects: [], fromTop: [] } }
  const listed = FLAGS.get(name)
  const args = listed === undefined ? undefined : splitArguments(rest, listed)
  if (!args) return undefined

  const operands = args.operands.slice(name === 'grep' && !hasFlag(args, '-e') ? 1 : 0)
  const afterDashes = args.operands.slice(args.leading)
  // With an operand, these create what it names.
  const onlyLists = name !== 'remote' && hasFlag(args, '-l --list --contains --merged --no-merged')
  if (/^(branch|tag|remote)$/.test(name) && operands.length > 0 && !onlyLists) return undefined
  // In `git grep`, the others may be revisions, whose files are not known here.
  if (name === 'grep' && operands.length !== afterDashes.length) return undefined

  const git: NonNullable<Reading['git']> = { folder, objects: [], fromTop: [] }
  const paths = ['.']
  for (const operand of operands) {
    const inTree = /^[\w./~^@-]+:([^:]*)$/.exec(operand)?.[1]
    if (!operand.includes(':')) paths.push(operand)
    else if (name !== 'show' || inTree === undefined) return undefined
    else (/^\.\.?\//.test(inTree) ? paths : git.fromTop).push(inTree)
  }
  if (name === 'grep') git.listing = ['ls-files', '-z', '--full-name', '--', ...afterDashes]
  if (/^(diff|log|show)$/.test(name)) {
    git.objects = args.operands.slice(0, args.leading).filter((operand) => !operand.includes(':'))
    const onlyFiles = operands.length > 0 && operands.every((operand) => operand.includes(':'))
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
  /^submodule\.(.+\.)?(url|active|branch|ignore|recurse)$/,
  /^extensions\.(objectformat|worktreeconfig|refstorage)$/,
  /^lfs\.(repositoryformatversion|.+\.(access|locksverify))$/,
  /^merge\.(conflictstyle|ff|log)$|^status\.(showuntrackedfiles|short|branch)$|^log\.(date|decorate)$/,
  /^diff\.(algorithm|renames|colormoved|mnemonicprefix)$/,
  /^(branch|user|alias|color|advice|commit|tag|push|pull|fetch|rebase|rerere|init|gc|maintenance|gui|index|http|credential|include|includeif)\./,
]

export const riskyKey = (keys: string[]): string | undefined =>
  keys.find((key) => !INERT_KEYS.some((inert) => inert.test(key)))
