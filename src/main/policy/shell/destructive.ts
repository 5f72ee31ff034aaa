// The forms of a command that destroy or overwrite. An `allow` rule covers one only if it has that form itself.
import { isKnown, programOf, textsOf, type Facts, type GitSetting, type Word } from './line'
import { denies } from './rules'
import { unwrap } from './wrappers'

/** A command's destructive options, each with its spellings. With none listed, the command itself is destructive. */
type Forms = Record<string, string[]>

const always = (programs: string, commands: string): Forms =>
  Object.fromEntries(programs.split(' ').flatMap((name) => commands.split(', ').map((it) => [`${name} ${it}`, []])))

const GH_NOUNS = 'repo release issue gist run cache label secret variable project codespace ssh-key gpg-key'
const DOCKER_NOUNS = 'container image volume network system builder buildx compose service stack secret config pod'
const under = (programs: string, nouns: string, verbs: string): Forms =>
  always(
    programs,
    nouns
      .split(' ')
      .flatMap((noun) => verbs.split(' ').map((verb) => `${noun} ${verb}`))
      .join(', '),
  )

const COMPOSE_DOWN = ['-v --volumes', '--rmi']
const PUSH = ['-f --force', '--force-with-lease', '-d --delete', '--mirror', '--prune', '--exec --receive-pack']

/** Neither undo nor the sandbox's hold on files takes these back. */
const BEYOND_PROJECT: Forms = {
  'git push': PUSH,
  ...always('git', 'send-pack, http-push'),
  ...under('gh', GH_NOUNS, 'delete remove'),
  ...always(
    'gh',
    'release delete-asset, repo archive, issue transfer, repo deploy-key delete, issue close, repo rename',
  ),
  'gh api': ['-X --method', '-f -F --field --raw-field --input'],
  'gh pr merge': ['--admin', '-d --delete-branch'],
  'gh pr close': ['-d --delete-branch'],
  'gh repo sync': ['--force'],
  'gh repo edit': ['--visibility'],
  'gh release upload': ['--clobber'],
  ...always('docker podman', 'rm, rmi, kill, push'),
  ...under('docker podman', DOCKER_NOUNS, 'rm remove prune kill push reset'),
  ...always('docker-compose', 'rm, kill, push'),
  'docker compose down': COMPOSE_DOWN,
  'podman compose down': COMPOSE_DOWN,
  'docker-compose down': COMPOSE_DOWN,
  'docker compose up': ['-V --renew-anon-volumes'],
  ...always('kubectl', 'drain, replace, rollout undo'),
  'kubectl delete': ['--all', '-A --all-namespaces'],
  'kubectl apply': ['--prune', '--force'],
  ...always('helm', 'uninstall, un, delete, del, rollback'),
  ...always('terraform tofu', 'destroy, state rm, state push, workspace delete, force-unlock'),
  'terraform apply': ['-destroy --destroy', '-auto-approve --auto-approve'],
  'tofu apply': ['-destroy --destroy', '-auto-approve --auto-approve'],
  ...always('aws', 's3 rm, s3 rb'),
  'aws s3 sync': ['--delete'],
  ...always('gcloud az', '* delete, * * delete, * * * delete'),
  ...always('npm pnpm yarn bun', 'publish, unpublish, deprecate, dist-tag rm, owner rm, access revoke, token revoke'),
  ...always('yarn', 'npm publish'),
  ...always('cargo', 'publish, yank'),
  ...always('gem', 'push, yank'),
  ...always('uv poetry deno', 'publish'),
  ...always('dotnet', 'nuget push, nuget delete, ef database drop'),
}

const OTHERS: Forms = {
  'git reset': ['--hard', '--merge'],
  'git checkout': [
    '-f --force',
    '-B',
    '-m --merge --conflict',
    '-p --patch -2 -3 --ours --theirs --pathspec-from-file',
  ],
  'git switch': ['-f --force --discard-changes', '-C --force-create'],
  'git restore': ['-W --worktree'],
  'git clean': ['-f --force', '-i --interactive', '-x -X'],
  'git branch': ['-d --delete', '-D', '-f --force', '-M', '-C'],
  'git tag': ['-d --delete', '-f --force'],
  'git commit': ['--amend'],
  'git rm': ['-f --force'],
  'git mv': ['-f --force'],
  'git rebase': ['-x --exec', '--skip'],
  'git fetch': ['-f --force', '-P --prune-tags', '--upload-pack', '--refmap'],
  'git pull': ['-f --force', '--upload-pack'],
  'git clone': ['--mirror', '-c --config', '-u --upload-pack', '--template'],
  'git remote add': ['--mirror'],
  'git gc': ['--prune'],
  'git worktree add': ['-B'],
  'git worktree remove': ['-f --force'],
  'git submodule update': ['-f --force'],
  'git read-tree': ['--reset'],
  'git checkout-index': ['-f --force'],
  ...always('git', 'stash drop, stash clear, reflog expire, reflog delete, reflog drop, update-ref, prune'),
  ...always('git', 'filter-branch, filter-repo, remote remove, remote rm, remote set-url'),
  ...always('git', 'notes remove, notes prune, submodule deinit, submodule foreach, bisect run, for-each-repo'),
  'npm audit': ['-f --force'],
  find: ['-delete', '-exec -execdir -ok -okdir'],
  sed: ['-i -I --in-place'],
  rsync: ['--delete-before --delete-during --delete-delay --delete-after --delete-excluded', '--remove-source-files'],
  tar: ['--remove-files', '--delete'],
  curl: ['-X --request', '-T --upload-file'],
}

/** These are destructive as they are, and their options more so. */
const ALSO_WITHOUT_OPTIONS = /^(gh pr (merge|close)|kubectl delete|git worktree remove)$/

export interface Form {
  /** As a rule would name it. */
  name: string
  isBeyondProject?: boolean
  /** A word that is not known beforehand, or a setting that could not be read, may give the command such a form. */
  isUnknown?: boolean
}

const literals = (text: string): Word[] =>
  text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => ({ text: word, kind: 'literal' }))

/** Long options may be cut short, and short ones run together. A value that looks like the option counts too. */
function isSpelling(option: string, text: string): boolean {
  const name = text.replace(/=.*/s, '')
  // To `git fetch`, `--prune` is an option of its own, which only forgets what the remote has dropped.
  if (option === '--prune-tags') return name.startsWith('--prune-')
  if (option.startsWith('--')) return name.length > 2 && option.startsWith(name)
  return option.length > 2 ? name === option : /^-(?!-)\w*/.exec(text)?.[0].includes(option.charAt(1)) === true
}

const COMMIT_SWITCH = /^(-[aqsnv]+|--(no-verify|all|quiet|signoff|allow-empty|amend))$/

function mayBeOption(word: Word, at: number, words: Word[]): boolean {
  if (isKnown(word) || word.kind === 'pipe') return false
  if ((word.isOneWord || word.pattern !== undefined) && /^([\w./]|--\w[\w-]*=)/.test(word.text)) return false
  const [earlier = '', before = ''] = textsOf(words.slice(Math.max(0, at - 2), at))
  const isMessage = /^(-[aqs]*m|--message)$/.test(before) && (!earlier.startsWith('-') || COMMIT_SWITCH.test(earlier))
  return !(word.isOneWord && (isMessage || word.text.startsWith('-m')) && /^(commit|tag)$/.test(words[1]?.text ?? ''))
}

function listedForms(forms: Forms, words: Word[], isBeyondProject: boolean): Form[] {
  const texts = textsOf(words.slice(1))
  const start = `${programOf(words[0]?.text ?? '')} `
  return Object.entries(forms).flatMap(([command, options]): Form[] => {
    if (!`${command} `.startsWith(start)) return []
    const match = denies(command, words)
    if (match !== 'yes') return match === 'maybe' ? [{ name: command, isUnknown: true }] : []
    const given = options
      .map((spellings) => spellings.split(' '))
      .filter((spellings) => spellings.some((option) => texts.some((text) => isSpelling(option, text))))
    return [
      ...(options.length === 0 || ALSO_WITHOUT_OPTIONS.test(command) ? [{ name: command, isBeyondProject }] : []),
      ...given.map((spellings) => ({ name: `${command} ${spellings.at(-1)}`, isBeyondProject })),
      ...(options.length > 0 && words.some(mayBeOption) ? [{ name: command, isBeyondProject, isUnknown: true }] : []),
    ]
  })
}

/** Settings that neither name a program nor change what a push or a removal does. */
const PLAIN_SETTING =
  /^(user|author|committer|color|advice|init|pull|log|status)\.(?!templatedir)|^(commit\.gpgsign|core\.(quotepath|autocrlf|filemode)|core\.(pager|editor)=(cat|true)$)/i
const GIT_SWITCH = /^(-[pP]|--(no-pager|paginate|no-optional-locks|literal-pathspecs|version|help))$/

/** Takes git's own options off the front. `folders` are those of `-C`. */
function splitGit(words: Word[]): { folders: string[]; command: Word[]; forms: Form[] } {
  const folders: string[] = []
  const forms: Form[] = []
  let at = 1
  for (let word = words[at]; word?.text.startsWith('-'); word = words[++at]) {
    const value = /^(-[cC]|--(git-dir|work-tree|namespace|config-env|attr-source))$/.test(word.text)
      ? words[++at]
      : undefined
    if (!isKnown(word) || (value && !isKnown(value) && !(word.text === '-C' && value.isOneWord)))
      forms.push({ name: 'git', isUnknown: true })
    else if (word.text === '-C') folders.push(value?.kind === 'literal' ? value.text : '\0')
    else if (!GIT_SWITCH.test(word.text) && !(word.text === '-c' && PLAIN_SETTING.test(value?.text ?? '')))
      forms.push({ name: textsOf([word, value ?? []].flat()).join(' ') })
  }
  const command = [...literals('git'), ...words.slice(at)]
  const isBeyondProject = command[1]?.text === 'push'
  return { folders, command, forms: forms.map((form) => ({ ...form, isBeyondProject })) }
}

/** It forces, or has an empty source and so deletes. */
const DESTRUCTIVE_REFSPEC = /^(\+|:|0{40,}:)/

/** The forms that git's operands make. `exists` tells a path from a branch. */
function operandForms([, first, ...args]: Word[], exists: (path: string) => boolean): Form[] {
  const texts = textsOf(args)
  const operands = args.filter(({ text }) => !text.startsWith('-'))
  const unknown = operands.some((word) => !isKnown(word))
  const has = (...options: string[]): boolean => options.some((it) => texts.some((text) => isSpelling(it, text)))
  const form = (name: string, applies: boolean): Form[] => (applies ? [{ name }] : [])
  switch (first?.text) {
    case 'push':
      return [
        ...texts.filter((text) => DESTRUCTIVE_REFSPEC.test(text)).map((text) => ({ name: `git push ${text}` })),
        // `0$X` may become the null id, and `a$X` several words.
        ...(operands.some((word) => !isKnown(word) && !(word.isOneWord && /^[a-z]/i.test(word.text)))
          ? [{ name: 'git push', isUnknown: true }]
          : []),
      ].map((it) => ({ ...it, isBeyondProject: true }))
    case 'fetch':
    case 'pull':
      return form(
        `git ${first.text} --force`,
        texts.some((text) => /^\+.*:(?!refs\/remotes\/)/.test(text)),
      )
    case 'checkout': {
      const isPath = ({ text }: Word): boolean => /^[.:]|[*?[\\]/.test(text) || exists(text)
      const creates = /^-q?[bB]$|^--orphan$/.test(texts.find((text) => text !== '-q') ?? '')
      const namesPaths = unknown || operands.length > 1 || operands.some(isPath)
      return form('git checkout --', texts.includes('--') || (!creates && namesPaths))
    }
    case 'restore': {
      const isStaged = /^(-S|--staged)$/.test(texts[0] ?? '') && !texts.some((text) => text.startsWith('--no-'))
      return form('git restore --worktree', args.length > 0 && !isStaged)
    }
    case 'config': {
      const [key, ...values] = textsOf(operands).filter((text, at) => at > 0 || !/^(set|unset)$/.test(text))
      const isRead = /^(get|list)$/.test(texts[0] ?? '') || /^--get(-all|-regexp)?$/.test(texts[0] ?? '')
      const writes = values.length > 0 || key === 'edit' || has('-e', '--edit', '--remove-section', '--unset-all')
      const isPlain = PLAIN_SETTING.test(key ?? '') && texts.every((it) => /^(?!-)|^--(local|global|add)$/.test(it))
      if (isRead || (isPlain && !args.some((word, at) => at < args.length - 1 && !isKnown(word)))) return []
      return args.some((word) => !isKnown(word))
        ? [{ name: 'git config', isUnknown: true }]
        : form(`git config ${key ?? '--edit'}`, writes)
    }
    default:
      return []
  }
}

/** npm takes any start of a command's name that is not ambiguous. */
function spelledOut(word: Word): Word {
  const full = ['publish', 'unpublish', 'deprecate'].find((it) => word.text.length > 1 && it.startsWith(word.text))
  return full && word.text !== 'un' ? { ...word, text: full } : word
}

/** What the words alone say. */
function formsOfWords(words: Word[], exists: (path: string) => boolean): Form[] {
  const program = programOf(words[0]?.text ?? '')
  const listed = (command: Word[]): Form[] => [
    ...listedForms(BEYOND_PROJECT, command, true),
    ...listedForms(OTHERS, command, false),
  ]
  if (program === 'aws') {
    const verb = textsOf(words).find((text) => /^(delete|terminate|purge|deregister)-/.test(text))
    if (verb !== undefined) return [{ name: `aws ${verb}`, isBeyondProject: true }]
  }
  if (program !== 'git') return listed(program === 'npm' ? words.map(spelledOut) : words)
  const { command, forms } = splitGit(words)
  const [, name, first] = textsOf(command)
  const isDryRun =
    name === 'clean' &&
    /^(-[dfxX]*n[dfxX]*|--dry-run)$/.test(first ?? '') &&
    command.every((word) => isKnown(word) && !word.text.startsWith('--no'))
  return isDryRun ? forms : [...forms, ...listed(command), ...operandForms(command, exists)]
}

const isOn = (value: string | undefined): boolean => !/^(false|no|off|0|)$/i.test(value ?? 'true')

function pushSettings([, , ...args]: Word[], settings: GitSetting[]): Form[] {
  // Only where nothing before it could take it as a value is the first operand surely the remote.
  const remote = textsOf(args).find((text) => !/^(-[uqv]+|--(set-upstream|tags|follow-tags))$/.test(text)) ?? ''
  const isNamed = settings.some(({ key }) => key === `remote.${remote}.url`)
  return settings.flatMap(({ key, value }): Form[] => {
    const [, name, setting] = /^remote\.(.+)\.(mirror|push|receivepack)$/s.exec(key) ?? []
    if (name === undefined || (isNamed && name !== remote)) return []
    const isForm = setting === 'mirror' ? isOn(value) : setting !== 'push' || DESTRUCTIVE_REFSPEC.test(value ?? '')
    const option = setting === 'push' ? (value?.startsWith('+') ? 'force' : 'delete') : setting
    return isForm ? [{ name: `git push --${option?.replace('pack', '-pack')}`, isBeyondProject: true }] : []
  })
}

/** Git ignores an alias with the name of one of its own commands, so these need no look at the settings. */
const IGNORES_SETTINGS =
  /^(add|commit|status|diff|log|show|grep|blame|branch|tag|checkout|switch|restore|reset|stash|config|rev-parse|ls-files)$/
const MAX_ALIAS_DEPTH = 5

/** The destructive forms that the command has in that folder, with git's settings and aliases. */
export async function destructiveForms(facts: Facts, start: string, words: Word[], depth = 0): Promise<Form[]> {
  if (programOf(words[0]?.text ?? '') !== 'git') return formsOfWords(words, () => false)
  const { folders, command } = splitGit(words)
  const folder = folders.reduce<string | undefined>((from, to) => from && facts.realPath(from, to), start)
  const forms = formsOfWords(words, (path) => folder === undefined || facts.exists(folder, path))
  const name = command[1]?.text
  if (name === undefined || IGNORES_SETTINGS.test(name)) return forms
  const settings = folder === undefined ? undefined : await facts.gitSettings(folder)
  if (!folder || !settings)
    return [...forms, { name: `git ${name}`, isUnknown: true, isBeyondProject: name === 'push' }]
  const valueOf = (key: string): string | undefined => settings.findLast((it) => it.key === key)?.value
  if (name === 'push') return [...forms, ...pushSettings(command, settings)]
  if (name === 'clean' && !isOn(valueOf('clean.requireforce'))) return [...forms, { name: 'git clean --force' }]
  const alias = valueOf(`alias.${name.toLowerCase()}`)
  if (alias === undefined) return forms
  const isPlain = !/^\s*!|["'\\]/.test(alias) && depth < MAX_ALIAS_DEPTH
  const inner = (args: Word[]) => destructiveForms(facts, folder, [...literals(`git ${alias}`), ...args], depth + 1)
  if (!isPlain) return [...forms, { name: `git ${name}`, isBeyondProject: /\bpush\b/.test(alias) }]
  // A rule for the alias names what the alias holds, but not what the line adds to it.
  const own = new Set((await inner([])).map((form) => form.name))
  const all = await inner(command.slice(2))
  return [...forms, ...all.map((form) => (own.has(form.name) ? { ...form, name: `git ${name}` } : form))]
}

/** The forms that the rule leaves out. */
export function notNamedBy(rule: string, forms: Form[]): Form[] {
  // A `*` stands for any word, so it names none.
  const { commands } = unwrap(literals(rule.replace(/(?<=^|\s)\*(?=\s|$)/g, '_')))
  const named = commands.flatMap((words) => [
    ...formsOfWords(words, () => false).map(({ name }) => name),
    textsOf(words.slice(0, 2)).join(' '),
  ])
  return forms.filter(({ name, isUnknown }) => isUnknown || !named.includes(name))
}
