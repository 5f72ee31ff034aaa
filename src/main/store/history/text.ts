// What an entry says, as history is searched and read.
import type { EntryBody, ReplyPart } from '@shared/conversation'
import type { MessageHit } from '@shared/memory'

export const bodyOf = (json: string): EntryBody => JSON.parse(json) as EntryBody

export function roleOf({ type }: EntryBody): MessageHit['role'] {
  if (type === 'result') return 'tool'
  return type === 'reply' || type === 'compaction' ? 'agent' : 'user'
}

/** Without JSON's escapes, which would glue the `n` of a line break to the next word. */
function argumentsOf(input: string): string {
  const values: string[] = []
  try {
    JSON.parse(input, (_key, value: unknown) => {
      if (typeof value === 'string' || typeof value === 'number') values.push(String(value))
      return value
    })
    return values.join(' ')
  } catch {
    return input
  }
}

function partText(part: ReplyPart): string {
  if (part.type === 'call') return `${part.name}(${argumentsOf(part.input)})`
  return part.type === 'text' ? part.text : ''
}

const lines = (texts: string[]): string => texts.filter(Boolean).join('\n')

export function textOf(body: EntryBody): string {
  switch (body.type) {
    case 'user':
      return lines([
        body.text,
        ...(body.attachments ?? []).flatMap((file) => [file.name, file.kind === 'text' ? file.text : '']),
      ])
    case 'reply':
      return lines(body.parts.map(partText))
    case 'result':
    case 'feedback':
      return body.text
    case 'compaction':
      return body.summary ?? ''
    case 'instructions':
    case 'mode':
    case 'notice':
      return ''
  }
}

/** Without the calls of the tools in `recalling`, or each search would find itself and all earlier ones. */
export function searchableText(body: EntryBody, recalling: string[]): string {
  if (body.type === 'result' && recalling.includes(body.name)) return ''
  if (body.type !== 'reply') return textOf(body)
  return textOf({ ...body, parts: body.parts.filter((part) => part.type !== 'call' || !recalling.includes(part.name)) })
}
