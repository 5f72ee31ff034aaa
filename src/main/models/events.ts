// A server's event stream, on its way to an SDK. The SDKs wait for the connection to close, and ignore what is no event.
import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { parseJson } from '@shared/errors'
import { UnexpectedBody } from './failure'

/** How long the usage and the end of the connection may take, once a reply is complete. */
const GRACE_MS = 3000

/** What a protocol makes of one event. */
interface Reading {
  /** The data of the events that the SDK gets in its place. */
  data: string[]
  /** `finished`: the reply is complete, but its usage may follow. `closed`: nothing follows. */
  state?: 'finished' | 'closed'
}

/** Reads one response. */
export interface EventReader {
  read(event: EventSourceMessage): Reading
  /** The events that a body without any stands for, if it is a reply. */
  readWhole?(body: string): string[] | undefined
}

/** For a protocol whose events need no repair, and whose last one has one of these types. */
export const closedBy = (...types: string[]): EventReader => ({
  read({ data }) {
    const json = types.some((type) => data.includes(type)) ? parseJson(data) : undefined
    const isLast = json instanceof Object && 'type' in json && types.includes(String(json.type))
    return { data: [data], state: isLast ? 'closed' : undefined }
  },
})

/** Empty, or the start of an event or a comment. */
const STREAM_START = /^\s*($|:|(data|event|id|retry)\b)/

function relay(body: ReadableStream<Uint8Array>, reader: EventReader): ReadableStream<Uint8Array> {
  const source = body.getReader()
  const decoder = new TextDecoder()
  const encoder = new TextEncoder()
  const events: EventSourceMessage[] = []
  const parser = createParser({
    onEvent: (event) => events.push(event),
    // llama.cpp has sent its errors in a field of this name.
    onError({ field, value }) {
      if (field === 'error' && value) events.push({ event: 'error', data: value })
    },
  })
  /** All that has come, until the first event shows that this is a stream. */
  let whole: string | undefined = ''
  let state: Reading['state']
  let grace: NodeJS.Timeout | undefined

  function hangUpSoon(): void {
    clearTimeout(grace)
    grace = setTimeout(() => void source.cancel().catch(() => {}), GRACE_MS).unref()
  }

  function dataIn(text: string, isLast: boolean): string[] {
    parser.feed(text)
    const complete = events.length
    // The last event may lack its blank line, or may have been cut in two.
    if (isLast) parser.feed('\n\n')
    const data: string[] = []
    for (const [index, event] of events.splice(0).entries()) {
      whole = undefined
      const isCut = index >= complete && event.data !== '[DONE]' && parseJson(event.data) === undefined
      if (state === 'closed' || isCut || !event.data.trim()) continue
      const reading = reader.read(event)
      data.push(...reading.data)
      state = reading.state ?? state
      if (reading.state || (state && reading.data.length > 0)) hangUpSoon()
    }
    if (whole === undefined) return data
    whole += text
    if (!isLast || STREAM_START.test(whole)) return data
    const reply = reader.readWhole?.(whole)
    if (!reply) throw new UnexpectedBody(whole)
    return reply
  }

  return new ReadableStream({
    async pull(controller) {
      for (;;) {
        const { done, value } = await source.read().catch((error: unknown) => {
          // A connection that breaks after the reply has lost nothing.
          if (!state) throw error
          return { done: true, value: undefined }
        })
        const data = dataIn(decoder.decode(value, { stream: !done }), done)
        const text = data.map((one) => `data: ${one.replaceAll('\n', '\ndata: ')}\n\n`).join('')
        if (text) controller.enqueue(encoder.encode(text))
        // The source is not cancelled yet, so that a connection which ends in time serves the next request.
        if (done || state === 'closed') return controller.close()
        if (text) return
      }
    },
    cancel: (reason) => source.cancel(reason),
  })
}

/** Passes each successful response through a new reader. */
export const readingEvents =
  (send: typeof fetch, createReader: () => EventReader): typeof fetch =>
  async (input, init) => {
    const response = await send(input, init)
    if (!response.ok || !response.body) return response
    const { status, statusText, headers } = response
    return new Response(relay(response.body, createReader()), { status, statusText, headers: [...headers] })
  }
