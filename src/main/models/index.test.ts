import { expect, test, vi } from 'vitest'
import { UsageError } from '@shared/errors'
import { settingsSchema } from '@shared/settings'
import { emptyHome } from '../../../test/support/models'
import { chosenModelName, keyVariables, openModel } from '.'

const open = (settings: object) => openModel(settingsSchema.parse(settings), emptyHome())

test('says what is missing', async () => {
  await expect(open({})).rejects.toThrow(/No model/)
  await expect(open({ model: 'anthropic/any' })).rejects.toThrow(/ANTHROPIC_API_KEY/)
  await expect(open({ model: 'constructor/any' })).rejects.toBeInstanceOf(UsageError)
  await expect(open({ model: 'local/any', providers: { local: {} } })).rejects.toThrow(/providers.local.baseUrl/)
})

test("Anthropic's key alone is enough, and a chosen model beats its default", async () => {
  vi.stubEnv('ANTHROPIC_API_KEY', 'sk-test')
  expect(await open({})).toMatchObject({ name: expect.stringMatching(/^anthropic\/claude/), vision: true })
  expect(chosenModelName(settingsSchema.parse({ model: 'local/any' }))).toBe('local/any')
})

test('names the variables that hold keys', () => {
  const settings = settingsSchema.parse({ providers: { a: { apiKeyEnv: 'A_KEY' }, b: {} } })
  expect(keyVariables(settings)).toEqual(['ANTHROPIC_API_KEY', 'A_KEY'])
})
