import { expect, test } from 'vitest'
import { say } from '../src/shared/i18n'
import { createWorld, write } from './support/world'

test('a check of a trusted project cannot run what the user denies, and other checks are not judged', async () => {
  const project = { checks: ['true && env mkdir denied', 'touch made'], commands: { deny: ['touch'] } }
  const world = await createWorld({ '.outrigger/settings.json': JSON.stringify(project) })
  world.configure({ checks: ['mkdir -p own'], commands: { deny: ['mkdir'] } })
  const core = await world.core()
  core.setTrust(world.root, core.settings(world.root).offer.digest)
  const turn = await world.turn([write('a', 'a')])
  const { results } = turn.entries.findLast(({ type }) => type === 'checks')
  expect([turn.reason, results.map(({ passed }) => passed)]).toEqual(['check_failed', [true, false, true]])
  expect(say(results[1].ending)).toContain('the rule “mkdir” in commands.deny')
  expect(world.tree().join()).not.toContain('denied')
})
