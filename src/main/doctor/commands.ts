// Tries the shell and the sandbox, by running a command in each.
import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Finding } from '@shared/channels/doctor'
import type { Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import { SandboxUnavailable, type Confinement } from '../api/commands'
import { ToolError } from '../api/tool'
import type { LanguageProject } from '../language'
import { keyVariables } from '../models'
import { createTerminal, shellName } from '../terminal'
import { finding } from './finding'

const WORD = 'outrigger-works'
const TIMEOUT_SECONDS = 20

interface TestProject {
  /** An empty, untrusted project. */
  project: LanguageProject
  echoes: (confinement?: Confinement) => Promise<boolean>
  close: () => Promise<void>
}

/** Lets a check run a command as the agent would, on a terminal and in folders that are thrown away afterwards. */
export async function openTestProject(settings: Settings): Promise<TestProject> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'outrigger-doctor-')))
  const home = join(folder, 'home')
  const root = join(folder, 'project')
  await Promise.all([mkdir(home), mkdir(root)])
  let count = 0
  const terminal = createTerminal({ home, nextId: () => ++count })
  const options = { shell: settings.shell, hiddenVariables: keyVariables(settings) }
  const commands = terminal.commandsFor({ ...options, conversationId: '', root, signal: new AbortController().signal })
  return {
    project: { root, settings, isTrusted: () => false, childEnvironment: () => terminal.childEnvironment(options) },
    async echoes(confinement) {
      const { state, output } = await commands.run({ command: `echo ${WORD}`, timeout: TIMEOUT_SECONDS }, confinement)
      return state.reason === 'exit' && state.exitCode === 0 && output.includes(WORD)
    },
    async close() {
      await terminal.close()
      await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    },
  }
}

export async function checkShell({ project, echoes }: TestProject): Promise<Finding[]> {
  const { shell } = project.settings
  const values = { shell: shell.program ?? shellName(shell) }
  try {
    if (await echoes()) return [finding('ok', 'doctor.shell.ok', values)]
    return [finding('error', 'doctor.shell.fails', values, 'doctor.shell.fails.fix')]
  } catch (error) {
    // A `ToolError` is worded for the model, so the user gets another text.
    if (error instanceof ToolError)
      return [finding('error', 'doctor.shell.missing', values, 'doctor.shell.missing.fix')]
    throw error
  }
}

export async function checkSandbox({ project: { root, settings }, echoes }: TestProject): Promise<Finding[]> {
  const isOn = settings.sandbox.mode !== 'off'
  const failed = (found: Omit<Finding, 'level'>): Finding[] =>
    isOn ? [{ ...found, level: 'error' }] : [finding('info', 'doctor.sandbox.unused'), { ...found, level: 'info' }]
  try {
    const works = await echoes({
      project: [root],
      writable: [root],
      protectedPlaces: [],
      secretPlaces: [],
      secretGlobs: [],
      hosts: [],
      isSecret: () => false,
      mayReadProject: true,
      mayReadOutside: true,
      credentialPlaces: [],
      allowedFiles: [],
      allowedVariables: [],
    })
    if (works)
      return [
        isOn ? finding('ok', 'doctor.sandbox.ok') : finding('ok', 'doctor.sandbox.off', {}, 'doctor.sandbox.off.fix'),
      ]
  } catch (error) {
    if (error instanceof SandboxUnavailable) return failed({ text: error.reason })
    if (!(error instanceof ToolError)) throw error
  }
  return failed(finding('error', 'doctor.sandbox.fails', {}, 'doctor.sandbox.fails.fix'))
}

/** Why the sandbox does not work on this machine, if it does not. */
export async function sandboxProblem(settings: Settings): Promise<Phrase | undefined> {
  const testProject = await openTestProject({ ...settings, sandbox: { ...settings.sandbox, mode: 'workspace' } })
  const findings = await checkSandbox(testProject).finally(testProject.close)
  return findings.find(({ level }) => level === 'error')?.text
}
