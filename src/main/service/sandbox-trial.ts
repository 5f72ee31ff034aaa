// Whether the sandbox works on this machine, for the choice of a preset.
import type { Phrase } from '@shared/i18n'
import type { Core } from '../app/core'

export function createSandboxTrial(core: Core) {
  let trial: Promise<Phrase | undefined> | undefined

  async function run(): Promise<Phrase | undefined> {
    let works = false
    try {
      const problem = await (await import('../doctor/commands')).sandboxProblem(core.settings().own)
      works = problem === undefined
      return problem
    } finally {
      // Only a success is remembered, since the user may install what was missing.
      if (!works) trial = undefined
    }
  }

  return {
    problem: () => (trial ??= run()),
    /** The app hangs if it exits while the trial's terminal is open. */
    close: async () => void (await trial?.catch(() => {})),
  }
}
