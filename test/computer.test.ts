import { expect, test } from 'vitest'
import { planScreenshotCut } from '../src/main/agent/compaction'
import { followContext } from '../src/main/agent/context'
import { stepsOf } from '../src/main/extensions/computer/desktop/steps'
import { call, createWorld } from './support/world'

test('a call names the setting while it is off, and the app once it is on', async () => {
  const world = await createWorld()
  const tools = { computer: { autoExecute: 'allow' } }
  const answer = async (enabled) => {
    world.configure({ tools, computer: { enabled } })
    await world.turn([call('computer', { action: 'screenshot' })])
    return world.server.requests.at(-1).messages.at(-1).content
  }
  expect(await answer(false)).toMatch(/^Denied: .*computer\.enabled/)
  expect(await answer(true)).toMatch(/^Error: .*desktop app/)
})

test('points map back to the display, and bad arguments give no step', () => {
  const steps = (args) => stepsOf(args, { x: 100, y: 0, width: 3840, height: 2160 })
  expect(steps({ action: 'move', x: 1279, y: 719 })).toEqual([{ kind: 'move', x: 3938, y: 2158 }])
  expect(steps({ action: 'key', key: 'Control++' })).toMatchObject([{ key: '+', modifiers: [['ctrl', 59, 17]] }])
  expect(() => steps({ action: 'click', x: 1280, y: 0 })).toThrow('1280x720')
  expect(() => steps({ action: 'drag', x: 1, y: 1 })).toThrow('to_x is missing')
  expect(() => steps({ action: 'key', key: 'ctrl+banana' })).toThrow('not a key')
  expect(() => steps({ action: 'type', text: 'a\x1b' })).toThrow('control character')
})

test('screenshots leave in batches, while text and other images stay', () => {
  const result = (name) => ({ type: 'result', name, text: 'x'.repeat(500), images: [{ base64: '' }] })
  const entries = [result('read_file')]
  const context = followContext(entries)
  const counts = Array.from({ length: 12 }, () => {
    entries.push({ ...result('computer'), isScreenshot: true })
    const cut = planScreenshotCut(context())
    if (cut) entries.push({ type: 'compaction', ...cut })
    return context().filter(({ entry }) => entry.images).length - 1
  })
  expect(counts).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 3, 4])
  expect(context()[0].entry).toEqual(result('read_file'))
  expect(context().filter(({ entry }) => entry.text.length < 500)).toEqual([])
})
