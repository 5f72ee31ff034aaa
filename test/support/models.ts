// Shared by the tests of the providers.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { settingsSchema } from '@shared/settings'
import { openModel } from '../../src/main/models'
import type { Delta, Model, Reply, ModelEntry } from '../../src/main/models/model'

export function emptyHome(): string {
  const home = mkdtempSync(join(tmpdir(), 'outrigger-home-'))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  return home
}

export function closedAfterTest<Server extends { close(): Promise<void> }>(server: Server): Server {
  onTestFinished(() => server.close())
  return server
}

export const modelAt = (provider: object, home = emptyHome()): Promise<Model> =>
  openModel(settingsSchema.parse({ model: 'test/org/model', providers: { test: provider } }), home)

export const hello: ModelEntry = { type: 'user', text: 'Hello' }

const tools = [{ name: 'look', description: 'Looks', parameters: { type: 'object', properties: {} } }]

export const ask = (
  model: Model,
  entries: ModelEntry[] = [hello],
  onDelta: (delta: Delta) => void = () => {},
  signal = new AbortController().signal,
) => model.reply({ system: 'Be brief.', entries, tools }, onDelta, signal)

/** A reply and a result for each of its calls, as they come back from the store. */
export function answered({ parts, usage }: Reply, more = {}): ModelEntry[] {
  const results = parts.flatMap((part) =>
    part.type === 'call'
      ? { type: 'result', callId: part.id, name: part.name, status: 'ok', text: 'Seen', ...more }
      : [],
  )
  return JSON.parse(JSON.stringify([{ type: 'reply', model: 'test/org/model', parts, usage }, ...results]))
}
