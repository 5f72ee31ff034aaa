// Finds out what works on this machine, by trying it.
import { randomUUID } from 'node:crypto'
import type { Check, Finding } from '@shared/channels/doctor'
import { phraseOf } from '@shared/errors'
import { phrase, say } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { within } from '../base/waiting'
import { createLanguages, type LanguageProject } from '../language'
import { findOffers } from '../mcp/import'
import { chosenModelName, openModel, providersOf } from '../models'
import { chatGptAccount } from '../models/chatgpt/account'
import { testConnection, trialSignal } from '../models/connection'
import { hasSmallContext } from '../runtime/agent'
import { isKeychainOff, keychainEntry, keyFile } from '../settings/keys'
import { loadSettings, type LoadedSettings } from '../settings/load'
import { checkSandbox, checkShell, openTestProject } from './commands'
import { finding, type Subject } from './finding'
import { findingsOf, findSources } from './sources'
import { checkDatabase, checkDisk, checkLog } from './storage'

const KEYCHAIN_MS = 10_000

async function checkModel(settings: Settings, home: string): Promise<Finding[]> {
  const model = chosenModelName(settings)
  if (!model) return [finding('error', 'models.none')]
  // Opening the model fails as a turn would, on an unknown provider, a missing key or a missing file.
  const opened = await openModel(settings, home)
  const [provider = '', ...id] = model.split('/')
  const chosen = providersOf(settings).get(provider)
  if (!chosen || chosen.type === 'builtin') return [finding('ok', 'doctor.model.builtin', { model })]
  const signal = trialSignal(provider, chosen)
  await opened.load?.(() => {}, signal)
  await testConnection({ provider, settings: chosen, home, model: id.join('/') }, signal)
  const findings = [finding('ok', 'doctor.model.ok', { model })]
  if (chosen.type === 'chatgpt')
    findings.push(finding('ok', 'chatgpt.doctor', { email: chatGptAccount(home).email ?? '?' }))
  if (opened.windowAdvice && hasSmallContext(opened)) {
    const text = phrase('doctor.model.smallWindow', { window: opened.contextWindow })
    findings.push({ level: 'warning', text, fix: opened.windowAdvice })
  }
  return findings
}

/** Reading alone cannot tell a locked keychain from an empty one. */
async function canStoreInKeychain(): Promise<boolean> {
  const entry = await keychainEntry(`trial ${randomUUID()}`)
  if (!entry) return false
  await entry.setPassword('trial')
  return (await entry.getPassword().finally(() => entry.deletePassword())) === 'trial'
}

async function checkKeychain(home: string): Promise<Finding[]> {
  const values = { file: keyFile(home) }
  if (isKeychainOff()) return [finding('info', 'doctor.keychain.off', values, 'doctor.keychain.off.fix')]
  return (await within(
    canStoreInKeychain().catch(() => false),
    KEYCHAIN_MS,
  ))
    ? [finding('ok', 'doctor.keychain.ok')]
    : [finding('warning', 'doctor.keychain.missing', values, 'doctor.keychain.missing.fix')]
}

const LOG_LINES = 4

async function checkLanguages(project: LanguageProject): Promise<Finding[]> {
  const languages = createLanguages()
  const servers = await languages.status(project).finally(() => languages.close())
  if (servers.length === 0) return [finding('info', 'doctor.none')]
  return servers.map(({ name, state, install, extensions }) => {
    const values = { name, install, extensions: extensions.join(' ') }
    if (state === 'untrusted')
      return finding('info', 'doctor.language.untrusted', values, 'doctor.language.untrusted.fix')
    if (state === 'answers') return finding('ok', 'doctor.language.ok', values)
    if (state === 'fails') return finding('warning', 'doctor.language.fails', values, 'doctor.language.missing.fix')
    const isExpected = name === 'typescript' || Object.hasOwn(project.settings.languageServers, name)
    return finding(isExpected ? 'warning' : 'info', 'doctor.language.missing', values, 'doctor.language.missing.fix')
  })
}

async function checkMcp({ core, root }: Subject, settings: Settings): Promise<Finding[]> {
  if (Object.keys(settings.mcpServers).length === 0) return [finding('info', 'doctor.none')]
  if (!core || !root) return [finding('info', 'doctor.mcp.unchecked')]
  const project = core.serverProject(root)
  return Promise.all(
    core.mcp.statusOf(project).map(async (before): Promise<Finding> => {
      // Connecting starts a server afresh, and a conversation may be using it.
      const isDown = before.state === 'idle' || before.state === 'failed'
      const { name, state, problem, needsSignIn, tools, log } = isDown
        ? await core.mcp.connect(project, before.name)
        : before
      if (state === 'connected') return finding('ok', 'doctor.mcp.ok', { name, count: tools.length })
      if (state === 'disabled' || state === 'connecting') return finding('info', `doctor.mcp.${state}`, { name })
      if (needsSignIn) return finding('warning', 'mcp.signIn.doctor', { name, cause: say(problem ?? '') })
      // The log ends with the problem itself. What the server wrote before that says more.
      const cause = log.slice(-LOG_LINES - 1, -1).join(' ↵ ') || say(problem ?? '')
      return finding('error', 'doctor.mcp.failed', { name, cause }, 'doctor.mcp.failed.fix')
    }),
  )
}

async function checkImportable({ root }: Subject, settings: Settings): Promise<Finding[]> {
  const { offers, unreadable } = await findOffers(settings.mcpServers, root)
  const importable = offers.filter(({ problem }) => !problem)
  const names = importable.map(({ server, agent }) => `${server.name} (${agent})`).join(', ')
  return [
    ...(names ? [finding('info', 'doctor.mcp.importable', { names })] : []),
    ...unreadable.map((file) => finding('info', 'mcp.import.unreadable', { file })),
  ]
}

function checkSettings({ errors, warnings, file }: LoadedSettings): Finding[] {
  const findings = [
    ...errors.map((text): Finding => ({ level: 'error', text })),
    ...warnings.map((text): Finding =>
      typeof text !== 'string' && text.key === 'settings.untrusted'
        ? finding('warning', 'ui.trust.untrusted', {}, 'doctor.language.untrusted.fix')
        : { level: 'warning', text },
    ),
  ]
  return findings.length > 0 ? findings : [finding('ok', 'doctor.settings.ok', { file })]
}

export async function examine(subject: Subject): Promise<Check[]> {
  const { home, root, core } = subject
  const loaded = core ? core.settings(root) : loadSettings(home)
  const { settings } = loaded
  const testProject = openTestProject(settings)
  const checks: [Check['topic'], () => Finding[] | Promise<Finding[]>][] = [
    ['settings', () => checkSettings(loaded)],
    ['sources', async () => findingsOf(root === undefined ? [] : await findSources(home, root, loaded))],
    ['model', () => checkModel(settings, home)],
    ['keychain', () => checkKeychain(home)],
    ['shell', async () => checkShell(await testProject)],
    ['sandbox', async () => checkSandbox(await testProject)],
    ['languages', async () => checkLanguages(core && root ? core.serverProject(root) : (await testProject).project)],
    ['mcp', async () => [...(await checkMcp(subject, settings)), ...(await checkImportable(subject, settings))]],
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
  await testProject.then(
    ({ close }) => close(),
    () => {},
  )
  return results
}
