// Extensions' hooks. One that returns changes is run as a call, so it has no way to the disk but a tool's.
import { z } from 'zod'
import { phrase, inEnglish } from '@shared/i18n'
import type { HookOutput } from '../api/extension'
import type { Tool, ToolContext } from '../api/tool'
import type { BoundHooks } from '../customization/extensions/bind'
import { addToStage } from '../workspace/stage'
import { stageFor } from './agent'
import { runCall, type ReplyState } from './call'
import { commitProposals } from './commit-proposals'
import type { Agent } from './lifetimes'
import type { RunnableCall } from './prepare'

function callOf(name: string, hook: (context: ToolContext) => Promise<HookOutput>): RunnableCall {
  const title = phrase('extension.hook', { name })
  const tool: Tool = {
    name: `hook:${name}`,
    label: title,
    description: '',
    schema: z.object({}),
    uses: ['lookup'],
    // It runs in every mode. What it would change is judged by the change set.
    title: () => title,
    needs: () => [],
    async run(_, context) {
      const { changes, text = '' } = (await hook(context)) ?? {}
      return { changes, text }
    },
  }
  return { call: { id: '', name: tool.name, input: '' }, tool, args: {}, title, warnings: [], needs: tool.needs({}) }
}

/** Gives lines for the model, and tells the user what the hooks have changed or failed at. */
export async function runHooks<Event extends 'afterCommit' | 'turnEnd'>(
  agent: Agent,
  event: Event,
  facts: Parameters<NonNullable<BoundHooks[Event]>>[0],
): Promise<string[]> {
  const { turn, transcript } = agent
  const lines: string[] = []
  try {
    for (const { name, ...hooks } of turn.additions.hooks) {
      // TypeScript cannot tie the facts to the hook of the same event.
      const hook = hooks[event] as ((given: typeof facts, context: ToolContext) => Promise<HookOutput>) | undefined
      if (!hook) continue
      // A hook reads the files as they are, whatever the model knows of them.
      const state: ReplyState = {
        agent,
        refusedByUser: false,
        secretReaders: new Set(),
        stage: { ...stageFor(agent), known: new Map() },
      }
      const outcome = await runCall(
        state,
        callOf(name, (context) => hook(facts, context)),
      )
      if ('prepared' in outcome) addToStage(state.stage, outcome.changes)
      const { results, written } =
        'prepared' in outcome ? await commitProposals(state, [outcome]) : { results: [outcome], written: [] }
      if (written.length > 0) {
        const changed = phrase('extension.changed', { name, paths: written.join(', ') })
        transcript.append({ type: 'notice', level: 'info', text: changed })
        lines.push(`${inEnglish(changed)} Read before you edit again.`)
      }
      for (const { status, text, summary } of results) {
        if (status === 'error') transcript.append({ type: 'notice', level: 'warning', text: summary ?? text })
        if (status === 'ok' && text.trim()) lines.push(text.trim())
      }
    }
  } catch (error) {
    // What has been committed keeps its result, even if the turn is stopped in a hook.
    if (!turn.signal.aborted) throw error
  }
  return lines
}
