import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { codeOf } from '@shared/errors'
import { startOf } from '../api/limits'
import type { Programs } from '../api/system'
import { ToolError } from '../api/tool'
import type { ChildEnvironment } from './environment'
import { isAlive, self } from '../base/process-identity'

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024

/** Takes the first numbered folder that is free, or whose owner has died. */
function claimFolder(parent: string): ReturnType<Programs['claimFolder']> {
  mkdirSync(parent, { recursive: true, mode: 0o700 })
  for (let number = 1; ; number++) {
    const path = join(parent, `profile-${number}`)
    const claim = `${path}.owner`
    const release = (): void => rmSync(claim, { force: true })
    try {
      // An empty claim is one that is being written.
      const owner = existsSync(claim) && readFileSync(claim, 'utf8')
      if (owner && !isAlive(owner)) release()
      writeFileSync(claim, self, { flag: 'wx' })
      return { path, release }
    } catch (error) {
      if (codeOf(error) !== 'EEXIST' && codeOf(error) !== 'ENOENT') throw error
    }
  }
}

export function programsFor(
  home: string,
  openEnvironment: () => Promise<ChildEnvironment>,
  signal: AbortSignal,
): Programs {
  let opened: Promise<ChildEnvironment> | undefined
  const environment = (): Promise<ChildEnvironment> => (opened ??= openEnvironment())
  return {
    async find(...candidates) {
      const found = await environment()
      return candidates.map((candidate) => found.find(candidate, home)).find(Boolean)
    },
    environment: async () => (await environment()).env,
    async run(program, args, { input = '', seconds = 30, env: more } = {}) {
      const env = { ...(await environment()).env, ...more }
      const options = {
        env,
        signal,
        cwd: home,
        timeout: seconds * 1000,
        maxBuffer: MAX_OUTPUT_BYTES,
        windowsHide: true,
      }
      return new Promise((resolve, reject) => {
        const child = execFile(program, args, { ...options, encoding: 'buffer' }, (error, stdout, stderr) => {
          const cause =
            startOf(stderr.toString().trim(), 1000) || (error?.killed ? `no end after ${seconds} s` : error?.code)
          if (error) reject(new ToolError(`${basename(program)} failed (${cause})`, { advice: 'Tell the user.' }))
          else resolve(stdout)
        })
        child.stdin?.on('error', () => undefined).end(input)
      })
    },
    claimFolder: (name) => claimFolder(join(home, 'programs', basename(name))),
  }
}
