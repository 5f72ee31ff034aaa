// Finds out what works on this machine, by trying it.
import type { Check, Finding } from '@shared/channels/doctor'
import { phraseOf } from '@shared/errors'
import type { Phrase } from '@shared/i18n'
import { loadSettings, type LoadedSettings } from '../settings/load'
import type { Core } from '../app/core'
import { checkSandbox, checkShell, openTrial } from './commands'
import { finding } from './finding'
import { checkKeychain, checkModel } from './model'
import { checkLanguages, checkMcp } from './servers'
import { checkDatabase, checkDisk, checkLog } from './storage'

export interface Subject {
  home: string
  /** The project, if one is open. */
  root?: string
  core?: Core
  /** Why there is no core. */
  failure?: Phrase
}

function checkSettings({ errors, warnings, file }: LoadedSettings): Finding[] {
  const findings = [
    ...errors.map((text): Finding => ({ level: 'error', text })),
    ...warnings.map((text): Finding => ({ level: 'warning', text })),
  ]
  return findings.length > 0 ? findings : [finding('ok', 'doctor.settings.ok', { file })]
}

export async function examine(subject: Subject): Promise<Check[]> {
  const { home, root, core } = subject
  const loaded = core ? core.settings(root) : loadSettings(home)
  const { settings } = loaded
  const trial = openTrial(settings)
  const checks: [Check['topic'], () => Finding[] | Promise<Finding[]>][] = [
    ['settings', () => checkSettings(loaded)],
    ['model', () => checkModel(settings, home)],
    ['keychain', () => checkKeychain(home)],
    ['shell', async () => checkShell(await trial)],
    ['sandbox', async () => checkSandbox(await trial)],
    ['languages', async () => checkLanguages(core && root ? core.serverProject(root) : (await trial).project)],
    ['mcp', () => checkMcp(subject, settings)],
    ['database', () => checkDatabase(subject)],
    // Measuring trims the store to its limit, and settings with an error may have lost that limit.
    ['disk', () => checkDisk(home, loaded.errors.length === 0 ? core : undefined)],
    ['log', () => checkLog(home)],
  ]
  const results = await Promise.all(
    checks.map(async ([topic, check]): Promise<Check> => {
      try {
        return { topic, findings: await check() }
      } catch (error) {
        return { topic, findings: [{ level: 'error', text: phraseOf(error) }] }
      }
    }),
  )
  await trial.then(
    ({ close }) => close(),
    () => {},
  )
  return results
}
