import { createHash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { builtinChoices, downloadBuiltin, openBuiltin } from '.'
import { fileOf, offerOf } from './choices'

const ID = 'qwen3-4b'
const BYTES = randomBytes(200_000)
const HALF = BYTES.length / 2

/** Answers as the hub does: a redirect that names the size and checksum, then storage that takes ranges. */
async function hub() {
  const home = mkdtempSync(join(tmpdir(), 'outrigger-download-'))
  const sha256 = createHash('sha256').update(BYTES).digest('hex')
  const state = { sha256, size: BYTES.length, status: 302, stalls: false, takesRanges: true }
  const ranges: (string | undefined)[] = []
  const server = createServer(({ url, method, headers }, response) => {
    if (url !== '/storage') {
      const linked = { 'x-linked-etag': `"${state.sha256}"`, 'x-linked-size': state.size }
      return void response.writeHead(state.status, { location: '/storage', ...linked }).end()
    }
    if (method === 'GET') ranges.push(headers.range)
    const from = state.takesRanges ? Number(/\d+/.exec(headers.range ?? '0')?.[0]) : 0
    response.writeHead(from > 0 ? 206 : 200, { 'content-length': BYTES.length - from })
    if (state.stalls) response.write(BYTES.subarray(0, HALF))
    else response.end(BYTES.subarray(from))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${(server.address() as AddressInfo).port}/`)
  onTestFinished(() => {
    server.close().closeAllConnections()
    rmSync(home, { recursive: true })
  })
  const progress: number[] = []
  const get = (signal = new AbortController().signal) =>
    downloadBuiltin(home, ID, (done) => progress.push(done), signal)
  const choice = () => builtinChoices(home).find(({ id }) => id === ID)
  const halfway = () => vi.waitFor(() => expect(choice()?.downloadedBytes).toBe(HALF), 30_000)
  const files = () => readdirSync(join(home, 'models'))
  const saved = () => readFileSync(fileOf(home, offerOf(ID)))
  return { home, server, state, ranges, progress, get, choice, halfway, files, saved }
}

test('a model opens only after its download, which happens once', async () => {
  const { home, get, choice, progress, ranges, files, saved } = await hub()
  await expect(openBuiltin(`builtin/${ID}`, ID, undefined, home)).rejects.toThrow(`builtin/${ID} --download`)
  await get()
  await get()
  expect(saved().equals(BYTES)).toBe(true)
  expect([progress[0], progress.at(-1), ranges.length, files().length]).toEqual([0, BYTES.length, 1, 1])
  expect(choice()).toMatchObject({ ready: true, downloadedBytes: BYTES.length })
  expect(await openBuiltin(`builtin/${ID}`, ID, { contextWindow: 5000 }, home)).toMatchObject({ contextWindow: 5000 })
})

test.for([true, false])('a dropped download goes on (the server takes ranges: %s)', async (takesRanges) => {
  const { server, state, get, choice, halfway, ranges, saved } = await hub()
  state.stalls = true
  const first = get()
  await halfway()
  server.closeAllConnections()
  await expect(first).rejects.toThrow('go on from where it stopped')
  expect(choice()?.ready).toBe(false)
  Object.assign(state, { stalls: false, takesRanges })
  await get()
  expect(ranges).toEqual([undefined, `bytes=${HALF}-`])
  expect(saved().equals(BYTES)).toBe(true)
})

test('a second download is refused while one runs, and a stop keeps what has arrived', async () => {
  const { state, get, choice, halfway } = await hub()
  state.stalls = true
  const stop = new AbortController()
  const first = get(stop.signal)
  await halfway()
  await expect(get()).rejects.toThrow('already being downloaded')
  stop.abort(new Error('stopped by the user'))
  await expect(first).rejects.toThrow('stopped by the user')
  expect(choice()).toMatchObject({ ready: false, downloadedBytes: HALF })
})

test.for([
  [{ sha256: '0'.repeat(64) }, 'did not match its checksum'],
  [{ sha256: '' }, 'no size and checksum'],
  [{ size: 2 ** 52 }, 'Make room'],
  [{ status: 404 }, 'status 404'],
] as const)('%o leaves no file', async ([change, message]) => {
  const { state, get, files } = await hub()
  Object.assign(state, change)
  await expect(get()).rejects.toThrow(message)
  expect(files()).toEqual([])
})

test('the recommendation follows the memory', () => {
  const recommended = (gib: number) => builtinChoices(tmpdir(), gib * 2 ** 30).find((each) => each.recommended)?.id
  expect([2, 4, 8, 16, 36].map(recommended)).toEqual([
    undefined,
    'qwen3-1.7b',
    'qwen3-4b',
    'qwen3-8b',
    'qwen3-coder-30b',
  ])
})
