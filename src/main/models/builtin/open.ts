import { open as openFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import type { ReplyPart } from '@shared/conversation'
import { causeOf, UsageError } from '@shared/errors'
import type { ModelSettings } from '@shared/settings'
import { markRounded } from '../long-numbers'
import { ModelFailure, type TextDelta, type Model } from '../model'
import { newCallId } from '../stream'
import { fileOf, gigabytes, gpuFolderOf, offerOf, sizeOf } from './choices'
import { toHistory } from './history'
import { runJob } from './host'
import { toGrammarSchema, withoutOmitted } from './schema'

const OWN_FILE_WINDOW = 8192
const OUTPUT_TOKENS = 4096
const THOUGHT_TOKENS = { default: 256, none: 0, low: 256, medium: 1024, high: 4096 }
const MAGIC = 'GGUF'

async function ownFile(path: string, base: string) {
  const file = resolve(
    base,
    path.replace(/^~(?=[\\/])/, () => homedir()),
  )
  const start = Buffer.alloc(MAGIC.length)
  try {
    const handle = await openFile(file)
    await handle.read(start).finally(() => handle.close())
  } catch (error) {
    throw new UsageError('builtin.noFile', { file, cause: causeOf(error) })
  }
  if (start.toString() !== MAGIC) throw new UsageError('builtin.notGguf', { file })
  return { file, window: OWN_FILE_WINDOW }
}

async function locate(id: string, settings: ModelSettings | undefined, home: string) {
  if (settings?.file) return ownFile(settings.file, home)
  if (/\.gguf$/i.test(id)) return ownFile(id, process.cwd())
  const offer = offerOf(id)
  const file = fileOf(home, offer)
  if (sizeOf(file) > 0) return { file, window: offer.contextWindow }
  throw new UsageError('builtin.notDownloaded', { id, label: offer.label, size: gigabytes(offer.bytes) })
}

const callOf = (name: string, input: string): ReplyPart => ({ type: 'call', name, input, id: newCallId() })

export async function open(
  name: string,
  id: string,
  settings: ModelSettings | undefined,
  home: string,
): Promise<Model> {
  const { file, window } = await locate(id, settings, home)
  const { contextWindow = window, maxOutputTokens = OUTPUT_TOKENS } = settings ?? {}
  return {
    name,
    vision: false,
    isLocal: true,
    contextWindow,
    async reply(request, onDelta, signal) {
      const { tools, effort = 'default' } = request
      const functions = tools.map(
        (tool) => [tool.name, { description: tool.description, params: toGrammarSchema(tool.parameters) }] as const,
      )
      const parts: ReplyPart[] = []
      function appendDelta(event: TextDelta): void {
        const last = parts.at(-1)
        if (last?.type === event.type) last.text += event.delta
        else parts.push({ type: event.type, text: event.delta })
        onDelta(event)
      }
      const job = {
        file,
        gpuFolder: gpuFolderOf(home),
        contextWindow,
        maxOutputTokens: Math.min(maxOutputTokens, request.maxOutputTokens ?? Infinity),
        thoughtTokens: THOUGHT_TOKENS[effort],
        history: toHistory(request, name),
        functions: tools.length > 0 ? Object.fromEntries(functions) : undefined,
      }
      const outcome = await runJob(job, appendDelta, signal)
      if ('problem' in outcome) {
        const { problem, cause } = outcome
        const remedy = problem === 'full' ? ({ kind: 'compact', window: contextWindow } as const) : undefined
        throw new ModelFailure(`builtin.${problem}`, { file, cause, window: contextWindow }, remedy)
      }
      const { calls, unfinished, cutOff, usage } = outcome.answer
      for (const call of calls) {
        const schema = tools.find((tool) => tool.name === call.name)?.parameters
        parts.push(callOf(call.name, JSON.stringify(withoutOmitted(call.params ?? {}, schema))))
      }
      if (unfinished) parts.push(callOf(unfinished.name, unfinished.input))
      markRounded(parts)
      return { parts, cutOff, usage }
    },
  }
}
