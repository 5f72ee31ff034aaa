import { randomUUID } from 'node:crypto'
import type { Finding } from '@shared/channels/doctor'
import type { Settings } from '@shared/settings'
import { chosenModelName, openModel, providersOf } from '../models'
import { testConnection } from '../models/connection'
import { isKeychainOff, keychainEntry, keyFile } from '../settings/keys'
import { within } from '../base/waiting'
import { finding } from './finding'

const MODEL_MS = 30_000
const KEYCHAIN_MS = 10_000

export async function checkModel(settings: Settings, home: string): Promise<Finding[]> {
  const model = chosenModelName(settings)
  if (!model) return [finding('error', 'models.none')]
  // It fails as a turn would, on an unknown provider, a missing key or a missing file.
  await openModel(settings, home)
  const [provider = '', ...id] = model.split('/')
  const chosen = providersOf(settings).get(provider)
  if (!chosen || chosen.type === 'builtin') return [finding('ok', 'doctor.model.builtin', { model })]
  await testConnection({ provider, settings: chosen, home, model: id.join('/') }, AbortSignal.timeout(MODEL_MS))
  return [finding('ok', 'doctor.model.ok', { model })]
}

/** Reading alone cannot tell a locked keychain from an empty one. */
async function keepsAnEntry(): Promise<boolean> {
  const entry = await keychainEntry(`trial ${randomUUID()}`)
  if (!entry) return false
  await entry.setPassword('trial')
  return (await entry.getPassword().finally(() => entry.deletePassword())) === 'trial'
}

export async function checkKeychain(home: string): Promise<Finding[]> {
  const values = { file: keyFile(home) }
  if (isKeychainOff()) return [finding('info', 'doctor.keychain.off', values, 'doctor.keychain.off.fix')]
  return (await within(
    keepsAnEntry().catch(() => false),
    KEYCHAIN_MS,
  ))
    ? [finding('ok', 'doctor.keychain.ok')]
    : [finding('warning', 'doctor.keychain.missing', values, 'doctor.keychain.missing.fix')]
}
