import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

export interface Exchange {
  request: IncomingMessage
  response: ServerResponse
}

/** Serves on a free loopback port. What `handle` throws, such as a failed expectation, is thrown again by `close`. */
export async function listen(handle: (exchange: Exchange) => void | Promise<void>) {
  const failures: unknown[] = []
  const server = createServer({ noDelay: true }, async (request, response) => {
    try {
      await handle({ request, response })
    } catch (error) {
      if (!request.readableAborted) failures.push(error)
      response.destroy()
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections()
      await new Promise((resolve) => server.close(resolve))
      if (failures.length > 0) throw failures.shift()
    },
  }
}

export const readJson = <Body>({ request }: Exchange) => json(request) as Promise<Body>

export function sendJson({ response }: Exchange, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}
