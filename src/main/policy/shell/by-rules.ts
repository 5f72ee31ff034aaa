// Judges one command by the `allow` rules and the read-only list.
import { phrase, type Phrase } from '@shared/i18n'
import type { Decision } from '../decision'
import { readingIn } from './arguments'
import { destructiveForms, notNamedBy, type Form } from './destructive'
import { textsOf, type Facts, type Word } from './line'
import { patternOf } from './patterns'
import { asksVersion, steeringOf } from './programs'
import { isListed } from './read-only'
import { judgeOperands, judgeReading } from './reads'
import { allows, proposeRule } from './rules'
import { mayEvaluate, runsProjectCode } from './variables'
import { allow, ask, brief, realFolders, type Walk } from './walk'
import { layersOf } from './wrappers'

/** Bash runs these itself, whatever the path holds. */
const BUILTINS = /^(echo|printf|true|false|test|\[|pwd|exit|set|command|type)$/

interface ReadOnly {
  /** About what it reads. */
  reads: Decision[]
  /** Why it cannot count as read-only here after all. */
  doubt?: Phrase
  /** The verdict holds only while the files stay as they are, as with a glob. */
  dependsOnFiles?: boolean
}

/** Undefined if the innermost of `layers` is no read-only command. Without `judgesFiles`, only what it runs counts. */
async function judgeReadOnly(
  walk: Walk,
  layers: Word[][],
  folder: string,
  command: string,
  judgesFiles: boolean,
): Promise<ReadOnly | undefined> {
  const { facts } = walk
  const words = layers.at(-1) ?? []
  const name = words[0]?.text ?? ''
  const reading = readingIn(facts, folder, words)
  if (reading ? reading.git && walk.madeRepository : !asksVersion(words)) return undefined
  const steering = reading ? undefined : steeringOf(facts, folder, name)
  const isBuiltin = layers.length === 1 && BUILTINS.test(name)
  const file = (isBuiltin ? undefined : projectsProgram(facts, folder, layers)) ?? steering?.file
  const git = reading?.git && { folder: reading.git.folder, objects: [], fromTop: [] }
  const {
    decisions: reads,
    doubt,
    missesPath,
  } = await judgeReading(facts, folder, command, reading && judgesFiles ? reading : { paths: [], git })
  if (file !== undefined) return { reads, doubt: phrase('shell.projectDecides', { command, file }) }
  const dependsOnFiles = missesPath === true || (reading?.hasGlobs ?? steering?.isSteerable)
  const isStale = dependsOnFiles && walk.hasChanged
  return { reads, doubt: isStale ? phrase('shell.filesChange', { command }) : doubt, dependsOnFiles }
}

/** The first of these commands' programs that the path finds in the project. */
const projectsProgram = (facts: Facts, folder: string, commands: Word[][]): string | undefined =>
  commands.map(([name]) => facts.program(folder, name?.text ?? '')).find((found) => found?.isProjects)?.path

/** What stays a question in the sandbox is what reaches beyond the project. No rule is proposed: the user writes it. */
function askAbout(forms: Form[]): Decision {
  const form = forms.find(({ isBeyondProject }) => isBeyondProject) ?? forms[0]
  const reason = phrase(form?.isUnknown ? 'shell.mayBeDestructive' : 'shell.destructive', {
    form: brief(form?.name ?? ''),
  })
  return { ...ask(reason), byDefault: !form?.isBeyondProject, isDestructive: true }
}

/** A command is allowed by a rule or by the read-only list, and otherwise asks. `commands` are all that it runs. */
export async function judgeByRules(walk: Walk, commands: Word[][], start: string[]): Promise<Decision[]> {
  const { facts } = walk
  const { allow: rules, allowReadOnly } = facts.settings.commands
  const folders = realFolders(facts, start)
  const all = layersOf(commands[0] ?? [])
  // A wrapper that the project supplies could do anything.
  const layers = folders.some((folder) => projectsProgram(facts, folder, all.slice(0, -1))) ? all.slice(0, 1) : all
  const words = layers.at(-1) ?? []
  const name = words[0]?.text ?? ''
  const proposed = mayEvaluate(words) ? undefined : proposeRule(words)
  const command = brief(proposed ?? name)
  const byDefault = (reason: Phrase): Decision => ({
    ...ask(reason),
    byDefault: true,
    rule: proposed === undefined ? undefined : { kind: 'command', text: proposed },
  })
  if (mayEvaluate(words)) return [byDefault(phrase('shell.evaluates', { command }))]

  const matching = rules.filter((rule) => layers.some((layer) => allows(rule, layer)))
  // Claude Code's rules for commands do not lift its rules for files.
  const isPattern = (rule: string): boolean => patternOf(rule) !== undefined
  const judgesFiles = matching.length === 0 ? allowReadOnly : matching.every(isPattern)
  const judged = await Promise.all(folders.map((folder) => judgeReadOnly(walk, layers, folder, command, judgesFiles)))
  const readOnly = judged.every((it) => it !== undefined) ? judged : undefined
  const doubt = readOnly?.find((it) => it.doubt)?.doubt
  const reads = readOnly?.flatMap((it) => it.reads) ?? []
  const modulePath = walk.modulePath.next ?? walk.modulePath.rest
  const loadsCode = modulePath !== undefined && !(readOnly && isListed(name))
  const onlyReads = readOnly !== undefined && !doubt && !loadsCode
  const loading =
    loadsCode && (readOnly || !runsProjectCode(textsOf(words)))
      ? [ask(phrase('shell.assignment', { name: modulePath }))]
      : []

  const toCheck = readOnly ? [] : folders.flatMap((folder) => commands.map((it) => destructiveForms(facts, folder, it)))
  const forms = (await Promise.all(toCheck)).flat()

  const leftOut = (rule: string): Form[] => notNamedBy(patternOf(rule) ?? rule, forms)
  const rule = matching.find((candidate) => leftOut(candidate).length === 0)
  const dependsOnFiles = readOnly?.some((it) => it.dependsOnFiles)
  if (rule !== undefined) {
    const operands = () => (readOnly ? reads : folders.flatMap((folder) => judgeOperands(facts, folder, words)))
    const guarded = judgesFiles && isListed(name) ? operands().filter(({ verdict }) => verdict !== 'allow') : []
    return [allow(phrase('shell.allowed', { command, rule }), onlyReads && !dependsOnFiles), ...guarded, ...loading]
  }

  const isEligible = allowReadOnly && isListed(name)
  if (!readOnly || !allowReadOnly) {
    const plain = isEligible ? folders.flatMap((folder) => judgeOperands(facts, folder, words)) : []
    const reason = phrase(isEligible && name !== 'git' ? 'shell.notReadOnly' : 'shell.noRule', { command })
    const uncovered = matching[0] === undefined ? forms : leftOut(matching[0])
    // Without a rule, a form that the words only may have asks as any other command does.
    const isDestructive = uncovered.some((form) => matching.length > 0 || !form.isUnknown || form.isBeyondProject)
    return [
      isDestructive ? askAbout(uncovered) : { ...byDefault(reason), onlyReads: onlyReads && !dependsOnFiles },
      ...plain,
      ...loading,
    ]
  }
  if (dependsOnFiles && !doubt) walk.dependents.push({ command, isNested: walk.nesting > 0 })
  return [doubt ? byDefault(doubt) : allow(phrase('shell.readOnly', { command }), onlyReads), ...reads, ...loading]
}
