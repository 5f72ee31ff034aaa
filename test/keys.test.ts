import { readFileSync, statSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { settingsSchema } from '@shared/settings'
import { toMarkdown } from '../src/main/conversation/export'
import { keyVariables } from '../src/main/models'
import { startModelServer } from './support/model-server'
import { closedAfterTest } from './support/models'
import { createWorld, shell } from './support/world'

test('no key reaches a command, the model, an event, an export or the home', async () => {
  const world = await createWorld()
  for (const name of [...keyVariables(settingsSchema.parse({})), 'OWN_KEY']) vi.stubEnv(name, 'sk-hidden')
  vi.stubEnv('ORDINARY', 'in-plain-sight')
  const steps = [
    shell('node -p "Object.values(process.env).filter((v) => /^(sk-|in-plain)/.test(v)).join()"'),
    { status: 400, message: 'Odd request from sk-hidden' },
  ]
  const server = closedAfterTest(await startModelServer(steps, { key: 'sk-hidden' }))
  world.configure({ providers: { test: { baseUrl: server.url, apiKeyEnv: 'OWN_KEY' } } })

  const { conversation, entries, events, last } = await world.turn([])

  expect(last).toContain('in-plain-sight')
  expect(JSON.stringify(entries)).toContain('Odd request')
  const files = world.tree(world.home).map((name) => world.path(`${world.home}/${name}`))
  const stored = files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, 'latin1'))
  expect(stored.join()).toContain('in-plain-sight')
  const everything = JSON.stringify([server.requests, events, toMarkdown(conversation, entries), stored])
  expect(everything.includes('sk-hidden')).toBe(false)
})
