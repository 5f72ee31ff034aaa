// Puts a user's extension behind the same judgement as everything else, and names it in whatever goes wrong.
import { messageOf } from '@shared/errors'
import { inEnglish, phrase } from '@shared/i18n'
import type { Extension, ExtensionTool, HookContext, HookOutput, Hooks, Refusing } from '../../api/extension'
import type { Files } from '../../api/files'
import { Refused, ToolDenied, ToolError, type Need, type Tool, type ToolContext } from '../../api/tool'
import { within } from '../../base/waiting'

export const HOOK_SECONDS = 30

/** An extension's hooks. Each ends in a bounded time, and fails with a `ToolError` that names the extension. */
export interface BoundHooks {
  name: string
  beforeCall?: (call: Parameters<Required<Hooks>['beforeCall']>[0], signal: AbortSignal) => Promise<Refusing>
  afterCommit?: (commit: { paths: string[] }, context: ToolContext) => Promise<HookOutput>
  turnEnd?: (end: Parameters<Required<Hooks>['turnEnd']>[0], context: ToolContext) => Promise<HookOutput>
}

/** Fills in what an extension may leave out of a tool. */
export const withDefaults = (tool: ExtensionTool): Tool => ({
  label: tool.name,
  title: () => tool.label ?? tool.name,
  uses: [tool.needs ? 'write' : 'action'],
  modes: tool.uses ? undefined : ['code'],
  needs: (args) => [{ kind: 'action', text: JSON.stringify(args, null, 2) }],
  ...tool,
})

const failure = (name: string, cause: string): ToolError =>
  new ToolError(inEnglish(phrase('extension.failed', { name, cause })))

/** Code that ignores its signal must not hold up `Stop`. */
export async function bounded<Value>(
  name: string,
  work: () => Value,
  seconds: number,
  signal?: AbortSignal,
): Promise<Awaited<Value>> {
  const running = (async () => ({ value: await work() }))().catch((error: unknown) => {
    throw error instanceof Refused || error instanceof ToolDenied ? error : failure(name, messageOf(error))
  })
  const outcome = await within(running, seconds * 1000, signal)
  if (outcome) return outcome.value
  signal?.throwIfAborted()
  throw failure(name, `it did not finish in ${seconds} s.`)
}

/** Our own tools read only what they declare. An extension's reads are judged as they happen. */
function judgedReads({ files, search, text, signal, environment, require }: ToolContext): HookContext {
  const reading =
    <First extends string | { path: string }, Rest extends unknown[], Result>(
      read: (first: First, ...rest: Rest) => Promise<Result>,
    ) =>
    async (first: First, ...rest: Rest): Promise<Result> => {
      await require({ kind: 'read', path: typeof first === 'string' ? first : first.path })
      return read(first, ...rest)
    }
  const judged = (plain: Files): Files => ({
    ...plain,
    read: reading(plain.read),
    text: reading(plain.text),
    bytes: reading(plain.bytes),
    list: reading(plain.list),
    edit: reading(plain.edit),
    compose: (steps) => plain.compose(steps.map((step) => (file) => step(judged(file)))),
  })
  return {
    text,
    signal,
    environment,
    files: judged(files),
    search: {
      paths: reading(search.paths),
      lines: reading(search.lines),
      replace: reading(search.replace),
      gitDiff: reading(search.gitDiff),
    },
  }
}

/** A command is judged, and watched for undo, before the call starts. */
function declaredCommands({ commands }: ToolContext, needs: Need[]): ToolContext['commands'] {
  function assertDeclared(matches: (need: Need) => boolean): void {
    if (!needs.some(matches))
      throw new Error('it may run only the commands, and type only the input, that its needs declare.')
  }
  return {
    ...commands,
    run(request) {
      assertDeclared(
        (need) => need.kind === 'command' && need.command === request.command && need.cwd === (request.cwd ?? '.'),
      )
      return commands.run(request)
    },
    evaluate() {
      // The request names the program that runs, which no approval would show.
      throw new Error('only built-in tools run code in a kernel. Declare a command instead.')
    },
    write(id, input) {
      assertDeclared((need) => need.kind === 'input' && need.id === id && need.input === input)
      return commands.write(id, input)
    },
  }
}

export function bindTool(name: string, given: ExtensionTool): Tool {
  const tool = withDefaults(given)
  function named<Value>(work: () => Value): Value {
    try {
      return work()
    } catch (error) {
      throw failure(name, messageOf(error))
    }
  }
  return {
    ...tool,
    title: (args) => named(() => tool.title(args)),
    needs: (args) => named(() => tool.needs(args)),
    async run(args, context) {
      const judged = { ...context, ...judgedReads(context), commands: declaredCommands(context, tool.needs(args)) }
      const output: unknown = await bounded(name, () => tool.run(args, judged), Infinity, context.signal)
      if (output instanceof Object && 'changes' in output && !Array.isArray(output.changes ?? []))
        throw failure(name, `the changes of ${tool.name} must be a change set from context.files.`)
      if (output instanceof Object && 'text' in output && typeof output.text === 'string')
        return { ...output, text: output.text }
      throw failure(name, `${tool.name} must return an object with text.`)
    },
  }
}

export function bindHooks(name: string, { hooks = {} }: Extension): BoundHooks {
  const run = <Value>(work: () => Value, signal: AbortSignal) => bounded(name, work, HOOK_SECONDS, signal)
  return {
    name,
    beforeCall:
      hooks.beforeCall &&
      (async (call, signal) => {
        const answer = await run(() => hooks.beforeCall?.(call), signal)
        return answer?.refuse ? { refuse: String(answer.refuse) } : undefined
      }),
    afterCommit:
      hooks.afterCommit &&
      ((commit, context) => run(() => hooks.afterCommit?.(commit, judgedReads(context)), context.signal)),
    turnEnd: hooks.turnEnd && ((end, context) => run(() => hooks.turnEnd?.(end, judgedReads(context)), context.signal)),
  }
}
