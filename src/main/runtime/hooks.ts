// Extensions' hooks. One that returns changes is run as a call, so it has no way to the disk but a tool's.
import { z } from 'zod'
import type { ToolResult } from '@shared/conversation'
import { phrase, inEnglish } from '@shared/i18n'
import type { HookOutput } from '../api/extension'
import type { Tool, ToolContext } from '../api/tool'
import { addToStage } from '../workspace/stage'
import { runCall, type ReplyState } from './call'
import { land } from './land'
import type { RunnableCall } from './prepare'

export const changedBy = ({ status, view }: ToolResult): string[] =>
  status === 'ok' && view?.kind === 'diff'
    ? view.files.flatMap(({ path, after }) => (after.kind === 'file' ? path : []))
    : []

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
  reply: ReplyState,
  event: Event,
  facts: Parameters<NonNullable<ReplyState['turn']['hooks'][number][Event]>>[0],
): Promise<string[]> {
  const { turn, stage } = reply
  const lines: string[] = []
  for (const { name, ...hooks } of turn.hooks) {
    // TypeScript cannot tie the facts to the hook of the same event.
    const hook = hooks[event] as ((given: typeof facts, context: ToolContext) => Promise<HookOutput>) | undefined
    if (!hook) continue
    // A hook reads the files as they are, whatever the model knows of them.
    const state: ReplyState = {
      ...reply,
      refusedByUser: false,
      stage: { ...stage, pending: new Map(), known: new Map(), beforeReply: undefined },
    }
    let result = await runCall(
      state,
      callOf(name, (context) => hook(facts, context)),
    )
    if ('prepared' in result) {
      addToStage(state.stage, result.changes)
      result = (await land(state, [result]))[0] as ToolResult
    }
    const paths = changedBy(result).join(', ')
    const changed = phrase('extension.changed', { name, paths })
    if (paths) turn.append({ type: 'notice', level: 'info', text: changed })
    if (result.status === 'error')
      turn.append({ type: 'notice', level: 'warning', text: result.text.replace(/^Error: /, '') })
    if (paths) lines.push(`${inEnglish(changed)} Read before you edit again.`)
    if (result.status === 'ok' && result.text.trim()) lines.push(result.text.trim())
  }
  return lines
}
