// Runs one extension's file, with no build step, and checks what it exports.
import { createJiti } from 'jiti'
import * as zod from 'zod'
import { messageOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import * as api from '../../api/package'
import type { Tool } from '../../api/tool'
import { jsonSchemaOf } from '../../api/json-schema'
import { within } from '../../base/waiting'
import { bindHooks, bindTool, bounded, HOOK_SECONDS, type BoundHooks } from './bind'
import type { Found } from './find'

const { z } = zod
const LOAD_SECONDS = 10

export interface Loaded {
  file: string
  tools: Tool[]
  hooks: BoundHooks
  guidance?: string
  commands: { name: string; description?: string; run(args: string, root: string): Promise<string> }[]
}

const callable = z.custom((value) => typeof value === 'function', 'expected a function')
/** These go into every request, where a function that throws would end the turn. */
const fixed = z.undefined('is for built-in tools; an extension gives fixed text').optional()
const name = z.string().regex(/^[A-Za-z_][\w-]{0,63}$/, 'expected at most 64 letters, digits, _ and -')
const exportSchema = z.strictObject({
  tools: z
    .array(
      z.object({
        name,
        description: z.string(),
        run: callable,
        details: fixed,
        offeredIf: fixed,
        offBy: fixed,
        schema: z.instanceof(z.ZodObject, { error: 'expected z.object(…)' }),
        guidance: z.string().optional(),
        group: z.strictObject({ name, description: z.string() }).optional(),
        uses: z
          .array(z.enum(['read', 'write', 'removeFile', 'removeDir', 'command', 'input', 'lookup', 'action', 'host']))
          .optional(),
      }),
    )
    .optional(),
  commands: z.array(z.object({ name, description: z.string().optional(), run: callable })).optional(),
  guidance: z.string().optional(),
  hooks: z
    .strictObject({ beforeCall: callable.optional(), afterCommit: callable.optional(), turnEnd: callable.optional() })
    .optional(),
})

/** The extension, with `check` called before each of its tools, hooks and commands runs. */
function checkedBy(check: () => void, { tools, commands, hooks = {}, guidance }: api.Extension): api.Extension {
  const checked =
    <Args extends unknown[], Result>(owner: object, work: (...args: Args) => Result) =>
    (...args: Args): Result => {
      check()
      return work.apply(owner, args)
    }
  const { beforeCall, afterCommit, turnEnd } = hooks
  return {
    guidance,
    tools: tools?.map((tool) => ({ ...tool, run: checked(tool, tool.run) })),
    commands: commands?.map((command) => ({ ...command, run: checked(command, command.run) })),
    hooks: {
      beforeCall: beforeCall && checked(hooks, beforeCall),
      afterCommit: afterCommit && checked(hooks, afterCommit),
      turnEnd: turnEnd && checked(hooks, turnEnd),
    },
  }
}

async function run({ file, name }: Found, assertTrusted?: () => void): Promise<Loaded | { warning: Phrase }> {
  // Nothing is cached on disk: a shared temporary folder is no place for code that we run.
  const jiti = createJiti(file, { fsCache: false, moduleCache: false, virtualModules: { 'outrigger/api': api, zod } })
  const module = await within(jiti.import<{ default?: unknown }>(file), LOAD_SECONDS * 1000)
  if (!module) throw new Error(`it took more than ${LOAD_SECONDS} s`)
  const issue = exportSchema.safeParse(module.default).error?.issues[0]
  if (issue)
    return {
      warning: phrase('extension.invalid', { file, cause: `${z.core.toDotPath(issue.path)} ${issue.message}`.trim() }),
    }

  const exported = module.default as api.Extension
  const extension = assertTrusted ? checkedBy(assertTrusted, exported) : exported
  const tools = (extension.tools ?? []).map((tool) => bindTool(name, tool))
  tools.forEach(jsonSchemaOf)
  return {
    file,
    tools,
    hooks: bindHooks(name, extension),
    guidance: extension.guidance,
    commands: (extension.commands ?? []).map((command) => ({
      ...command,
      run: async (args, root) => String(await bounded(name, () => command.run(args, { root }), HOOK_SECONDS)),
    })),
  }
}

export const load = (found: Found, assertTrusted?: () => void): Promise<Loaded | { warning: Phrase }> =>
  run(found, assertTrusted).catch((error: unknown) => ({
    warning: phrase('extension.unloadable', {
      file: found.file,
      cause: messageOf(error).replace(/\s+/g, ' ').trim().slice(0, 400),
    }),
  }))
