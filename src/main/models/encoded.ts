// Every request repeats every result, and turning them into JSON again would be most of a late step's work. So the SDK
// gets a short stand-in for each, and the bytes that were encoded once take its place on the way out.
import { randomUUID } from 'node:crypto'
import type { Said } from './model'

export interface Encoder {
  standIn: (said: Said) => Said
  /** Sends a JSON body with its stand-ins replaced. */
  fetch: typeof fetch
}

export function createEncoder(send: typeof fetch): Encoder {
  // It never leaves this process, so no text can hold it.
  const mark = randomUUID()
  const encoded: Buffer[] = []
  const standIns = new WeakMap<Said, Said>()

  function encode(text: string): string {
    const index = encoded.push(Buffer.from(JSON.stringify(text.toWellFormed()).slice(1, -1))) - 1
    return `${mark}${index}${mark}`
  }

  return {
    standIn(said) {
      // An SDK may wrap an error in JSON of its own, which escapes it twice.
      if (said.type !== 'result' || said.status !== 'ok' || said.text === '') return said
      const standIn = standIns.get(said) ?? { ...said, text: encode(said.text) }
      standIns.set(said, standIn)
      return standIn
    },
    fetch(input, init) {
      const parts = (init?.body as string).split(mark)
      const bytes = parts.map((part, at) => (at % 2 ? (encoded[Number(part)] as Buffer) : Buffer.from(part)))
      return send(input, { ...init, body: Buffer.concat(bytes) })
    },
  }
}
