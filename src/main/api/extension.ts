import type { z } from 'zod'
import type { TurnEnd } from '@shared/events'
import type { ChangeSet } from './files'
import type { Need, Tool, ToolContext, ToolOutput } from './tool'

/**
 * A `Tool` whose other fields have defaults. Without `needs`, each call asks. Without `uses`, only the code mode
 * offers it.
 */
export type ExtensionTool<Schema extends z.ZodObject = z.ZodObject> = Pick<
  Tool<Schema>,
  'name' | 'description' | 'schema'
> &
  Partial<Omit<Tool<Schema>, 'run'>> & {
    run(args: z.output<Schema>, context: ToolContext): ToolOutput | Promise<ToolOutput>
  }

export interface SlashCommand {
  name: string
  description?: string
  /** Gives the message that is sent in place of the command. `args` is what was typed after its name. */
  run(args: string, project: { root: string }): string | Promise<string>
}

/** A hook can read, and starts no command. */
export type HookContext = Pick<ToolContext, 'files' | 'text' | 'search' | 'signal' | 'environment'>

/** `changes` are judged and reviewed like any others. The model reads `text`. */
export type HookOutput = { changes?: ChangeSet; text?: string } | undefined | void

export interface Hooks {
  /** For a call that the settings do not deny. It can refuse the call, also by failing, and cannot allow or alter it. */
  beforeCall?(call: { name: string; args: Record<string, unknown>; needs: Need[] }): Refusing | Promise<Refusing>
  /** `paths` are the files that a tool has just written. What a hook writes calls no hook. */
  afterCommit?(commit: { paths: string[] }, context: HookContext): HookOutput | Promise<HookOutput>
  turnEnd?(
    end: Pick<TurnEnd, 'reason' | 'answer' | 'changedFiles'>,
    context: HookContext,
  ): HookOutput | Promise<HookOutput>
}

export type Refusing = { refuse: string } | undefined | void

export interface Extension {
  tools?: ExtensionTool[]
  commands?: SlashCommand[]
  /** Added to the system prompt. */
  guidance?: string
  hooks?: Hooks
}

export const defineExtension = <Given extends Extension>(extension: Given): Given => extension

export const defineTool = <Schema extends z.ZodObject>(tool: ExtensionTool<Schema>): ExtensionTool<Schema> => tool
