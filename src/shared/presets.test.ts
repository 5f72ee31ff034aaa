import { expect, test } from 'vitest'
import { presetChanges, presetOf } from './presets'
import { settingsSchema } from './settings'

test.each([
  [{}, 'ask'],
  [{ permissions: { cwdWriteFile: true } }, 'edits'],
  [{ permissions: { cwdWriteFile: true }, sandbox: { mode: 'workspace' } }, 'sandbox'],
  [{ tools: { write_file: { autoExecute: true } } }, undefined],
])('%j is the preset %s', (settings, preset) => {
  expect(presetOf(settingsSchema.parse(settings))).toBe(preset)
})

test('a preset lifts no deny', () => {
  const settings = settingsSchema.parse({
    permissions: { cwdWriteFile: 'deny' },
    tools: { read_file: { autoExecute: 'deny', outsideWorkspace: 'allow' } },
  })
  expect(presetChanges('edits', settings)).toEqual([{ path: ['tools', 'read_file', 'outsideWorkspace'] }])
})
