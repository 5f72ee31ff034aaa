import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { beforeEach, expect, test, vi } from 'vitest'
import { providerSchema } from '@shared/settings'
import { emptyHome } from '../../../test/support/models'
import { keyFile, keySource, readKey, saveKey } from './keys'

const keychain = vi.hoisted(() => ({ entries: new Map<string, string>(), works: true, opened: 0 }))

vi.mock('@napi-rs/keyring', () => ({
  AsyncEntry: class {
    constructor(
      _service: string,
      readonly account: string,
    ) {
      keychain.opened++
      if (!keychain.works) throw new Error('No Secret Service')
    }
    setPassword = async (key: string) => void keychain.entries.set(this.account, key)
    getPassword = async () => keychain.entries.get(this.account)
  },
}))

const settings = providerSchema.parse({ apiKeyEnv: 'TEST_KEY' })

beforeEach(() => {
  vi.stubEnv('OUTRIGGER_KEYCHAIN', '')
  Object.assign(keychain, { works: true, opened: 0 })
})

test('each home has its own keychain entry, and no key on disk', async () => {
  const first = emptyHome()
  const second = emptyHome()
  expect(await saveKey(first, 'test', ' sk-one\n')).toBe('keychain')
  await saveKey(second, 'test', 'sk-two')
  expect(await readKey(first, 'test', settings)).toEqual({ value: 'sk-one' })
  expect(await keySource(first, 'test', settings)).toBe('keychain')
  expect(readFileSync(keyFile(first), 'utf8')).not.toContain('sk-one')
  keychain.works = false
  await expect(readKey(first, 'test', settings)).rejects.toThrow(/unlock it/)
})

test('without a keychain, keys go to a private file', async () => {
  keychain.works = false
  const home = emptyHome()
  expect(await Promise.all([saveKey(home, 'a', 'sk-a'), saveKey(home, 'b', 'sk-b')])).toEqual(['file', 'file'])
  expect(await readKey(home, 'a', settings)).toEqual({ value: 'sk-a' })
  expect(await keySource(home, 'b', settings)).toBe('file')
  if (process.platform !== 'win32') expect(statSync(keyFile(home)).mode & 0o777).toBe(0o600)
})

test('the environment comes first', async () => {
  const home = emptyHome()
  await saveKey(home, 'test', 'sk-saved')
  vi.stubEnv('TEST_KEY', 'sk-set')
  expect(await readKey(home, 'test', settings)).toEqual({ value: 'sk-set', variable: 'TEST_KEY' })
  expect(await keySource(home, 'test', settings)).toBe('environment')
})

test('a provider with no key does not open the keychain', async () => {
  expect(await readKey(emptyHome(), 'local', settings)).toBeUndefined()
  expect(keychain.opened).toBe(0)
})

test('a damaged file is named, not quoted and not overwritten', async () => {
  const home = emptyHome()
  writeFileSync(keyFile(home), 'sk-loose')
  const failure = await saveKey(home, 'test', 'sk-new').catch(String)
  expect(failure).toContain(keyFile(home))
  expect(failure).not.toContain('sk-loose')
  expect(readFileSync(keyFile(home), 'utf8')).toBe('sk-loose')
})
