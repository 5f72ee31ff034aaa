// What a command runs in its turn, so that `deny` can see through it.
import { isKnown, programOf, textsOf, type Word } from './line'

/** The short options that take a value, and how many operands come before the command. */
const WRAPPERS = new Map<string, [valued: string, operands?: number]>(
  Object.entries({
    env: ['uCPa'],
    sudo: ['ugCDhpRrtTU'],
    doas: ['uC'],
    command: [''],
    builtin: [''],
    exec: ['a'],
    time: ['fo'],
    nohup: [''],
    nice: ['n'],
    ionice: ['cnp'],
    setsid: [''],
    stdbuf: ['ioe'],
    busybox: [''],
    timeout: ['sk', 1],
    flock: ['wE', 1],
    chroot: ['', 1],
    taskset: ['', 1],
    chrt: ['', 1],
    unbuffer: [''],
    xargs: ['adEILnPs'],
    parallel: ['jnS'],
    watch: ['n'],
    strace: ['eopsu'],
    caffeinate: ['tw'],
    npx: ['p'],
    bunx: ['p'],
    uvx: ['p'],
    'xvfb-run': ['efnps'],
    'cross-env': [''],
  } satisfies Record<string, [string, number?]>),
)
const RUNNERS = /^((pnpm|yarn|bundle) (exec|dlx|x)|(uv|poetry|pipenv|conda) run)$/
const SHELLS = /^(sh|bash|dash|ash|zsh|ksh|mksh|fish|csh|tcsh|su|script|pwsh|powershell)$/
const EVALUATES = /^(eval|trap|alias|iex|invoke-expression)$/
const UNKNOWN: Word = { text: '', kind: 'dynamic' }

export const isWrapper = (program: string): boolean =>
  WRAPPERS.has(program) || SHELLS.test(program) || EVALUATES.test(program)

export interface Inner {
  commands: Word[][]
  scripts: Word[]
}

const joined = (words: Word[]): Word => ({
  text: textsOf(words).join(' '),
  kind: words.every(isKnown) ? 'literal' : 'dynamic',
})

/** A long option may or may not take the next word, so there can be several readings. */
function wrapped(args: Word[], valued: string, operands = 0): Word[][] {
  const readings: Word[][] = []
  for (let at = 0, left = operands; at < args.length; at++) {
    const text = args[at]?.text ?? ''
    if (/^-[^-]/.test(text)) {
      if ([...text].findIndex((letter) => valued.includes(letter)) === text.length - 1) at++
    } else if (!/^(-|!$|\w+=)/.test(text)) {
      const mayBeValue = /^--[^=]+$/.test(args[at - 1]?.text ?? '')
      if (mayBeValue && left > 0) readings.push(args.slice(at + 1))
      if (!mayBeValue && left-- > 0) continue
      readings.push(args.slice(at))
      if (!mayBeValue) break
    }
  }
  return readings
}

function shellScripts(args: Word[], input: Word | undefined): Word[] {
  const isOperand = (word: Word, at: number, all: Word[]): boolean =>
    !/^[-+]/.test(word.text) && !/^([-+][a-z]*o|--rcfile|--init-file)$/i.test(all[at - 1]?.text ?? '')
  const flag = args.findIndex(({ text }) => /^(-[a-zA-Z]*c[a-zA-Z]*|--command|-Command)$/.test(text))
  if (flag >= 0) return [args.slice(flag).find(isOperand) ?? UNKNOWN]
  if (args.some(({ text }) => /^(--version|--help|-n)$/.test(text))) return []
  const file = args.find(isOperand)
  const readsInput = !file || /^\/(dev|proc)\//.test(file.text) || args.some(({ text }) => /^-[a-z]*s/.test(text))
  if (readsInput) return [input ?? UNKNOWN]
  return isKnown(file) ? [] : [UNKNOWN]
}

const filledIn = (words: Word[], mark: string): Word[] =>
  words.map((word) => (word.text.includes(mark) ? { ...word, kind: 'dynamic' } : word))

export function innerOf([name, ...args]: Word[], input?: Word): Inner {
  const program = programOf(name?.text ?? '')
  const texts = textsOf(args)
  const scripts = (...found: Word[]): Inner => ({ commands: [], scripts: found })
  const commands = (found: Word[][]): Inner => ({ commands: found, scripts: [] })

  if (SHELLS.test(program)) return scripts(...shellScripts(args, input))
  if (program === 'source' || program === '.')
    return args[0]?.kind === 'pipe' || /^\/(dev|proc)\//.test(texts[0] ?? '') ? scripts(input ?? UNKNOWN) : scripts()
  if (program === 'alias') return scripts(...args.map((word) => ({ ...word, text: word.text.replace(/^.*?=/, '') })))
  if (program === 'trap') return scripts(...args.filter(({ text }) => !text.startsWith('-')).slice(0, 1))
  if (EVALUATES.test(program)) return scripts(joined(args.filter(({ text }) => text !== '--')))
  if (program === 'cmd') return scripts(joined(args.filter(({ text }) => !/^\/\w$/.test(text))))
  if (program === 'hash' && texts.includes('-p')) return scripts(UNKNOWN)
  if (program === 'git' && texts.some((text, at) => texts[at - 1] === '-c' && /^alias\./i.test(text)))
    return scripts(UNKNOWN)
  if (/^(find|fd)$/.test(program)) {
    const starts = texts.flatMap((text, at) => (/^(--?exec(dir|-batch)?|-ok(dir)?|-[xX])$/.test(text) ? [at + 1] : []))
    const upToEnd = (words: Word[]): Word[] => words.slice(0, [...textsOf(words), ';'].indexOf(';'))
    return commands(starts.map((at) => filledIn(upToEnd(args.slice(at)), '{}')))
  }
  if (program === 'npm' && /^(exec|x)$/.test(texts[0] ?? ''))
    return innerOf([{ text: 'npx', kind: 'literal' }, ...args.slice(1)])
  if (RUNNERS.test(`${program} ${texts[0]}`)) return commands(wrapped(args.slice(1), 'pn'))

  const wrapper = WRAPPERS.get(program)
  if (!wrapper || (program === 'command' && /^-[vV]$/.test(texts[0] ?? ''))) return commands([])
  const found = wrapped(args, ...wrapper)
  const own = texts.slice(0, args.length - (found[0]?.length ?? 0))
  if (program === 'xargs' || program === 'parallel') {
    const at = own.findIndex((text) => /^(-[Ii]|--replace)/.test(text))
    const mark = own[at] === '-I' ? own[at + 1] : own[at]?.replace(/^(-[Ii]|--replace=?)/, '')
    return commands(found.map((words) => (at < 0 ? [...words, UNKNOWN] : filledIn(words, mark || '{}'))))
  }
  if (program === 'watch') return scripts(...found.map(joined))
  const split = /^(-[a-z]*S|--split-string=?|-c$|--command$|--call$)/
  const at = /^(env|flock|npx)$/.test(program) ? own.findIndex((text) => split.test(text)) : -1
  const script = joined(args.slice(at))
  if (at >= 0) return scripts({ ...script, text: script.text.replace(/^(-[a-z]*S|--split-string=?|\S+)/, '') })
  const opensShell = program === 'sudo' && found.length === 0 && own.some((text) => /^-[a-z]*[si]/.test(text))
  return opensShell ? scripts(input ?? UNKNOWN) : commands(found)
}

export const MAX_COMMANDS = 200

/** `commands` is a command and all that it wraps, at any depth. `scripts` are the lines that those hand to a shell. */
export interface Unwrapped extends Inner {
  /** There are more commands than these. */
  isTooDeep: boolean
}

export function unwrap(words: Word[], input?: Word): Unwrapped {
  const commands = [words]
  const scripts: Word[] = []
  // Iteration reaches what is added on the way.
  for (const command of commands) {
    const inner = innerOf(command, input)
    if (commands.length <= MAX_COMMANDS) commands.push(...inner.commands)
    scripts.push(...inner.scripts)
  }
  return { commands, scripts, isTooDeep: commands.length > MAX_COMMANDS }
}

const DURATION = String.raw`\d*\.?\d+[smhd]?`
const TIMEOUT_OPTION = String.raw`(-k ?|--kill-after[ =])${DURATION}|(-s ?|--signal[ =])\w+|-v|--(foreground|preserve-status|verbose)`
/** Where `time` is a program and not bash's keyword, it would start a file with a name like `A=b/c`. */
const TRANSPARENT = new RegExp(
  String.raw`^(timeout( (${TIMEOUT_OPTION}))* ${DURATION}|time( -p)?( \w+=[^\s/]*)*|env( \w+=\S*)*) (?!-)`,
)

/** The command, and then each that it runs unchanged under `timeout`, `time` or `env`. Their variables are judged apart. */
export function layersOf(words: Word[]): Word[][] {
  const plain = words.findIndex(({ kind, text }) => kind !== 'literal' || !/^\S+$/.test(text))
  const wrapper = TRANSPARENT.exec(textsOf(plain < 0 ? words : words.slice(0, plain)).join(' '))?.[1]
  return wrapper === undefined ? [words] : [words, ...layersOf(words.slice(wrapper.split(' ').length))]
}
