// A conversation in the engine's form, where a call holds its own result and a turn's replies are one item.
import type { ChatHistoryItem, ChatModelFunctionCall, ChatModelResponse } from 'node-llama-cpp'
import type { ModelRequest } from '../model'
import { toPrompt } from '../prompt'

export function toHistory({ system, entries }: ModelRequest, name: string): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = []
  const calls = new Map<string, ChatModelFunctionCall>()

  function response(): ChatModelResponse['response'] {
    const last = history.at(-1)
    if (last?.type === 'model') return last.response
    history.push({ type: 'model', response: [] })
    return response()
  }

  const target = { model: name, vision: false, imagesInResults: false, callId: (id: string) => id }
  for (const { role, content } of toPrompt(system, entries, target)) {
    if (role === 'system') history.push({ type: 'system', text: content })
    else if (role === 'user') {
      history.push({ type: 'user', text: content.map((part) => (part.type === 'text' ? part.text : '')).join('') })
    } else {
      let startsNewChunk = true
      for (const part of content) {
        if (part.type === 'text') response().push(part.text)
        if (part.type === 'tool-call') {
          const { toolName, input } = part
          const call = { type: 'functionCall', name: toolName, params: input, result: '', startsNewChunk } as const
          calls.set(part.toolCallId, call)
          response().push(call)
          startsNewChunk = false
        }
        if (part.type === 'tool-result' && 'value' in part.output) {
          const call = calls.get(part.toolCallId)
          if (call) call.result = part.output.value
        }
      }
    }
  }
  // The reply continues the last item.
  response()
  return history
}
