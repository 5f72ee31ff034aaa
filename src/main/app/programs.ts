import { execFile } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { startOf } from '../api/limits'
import type { Programs } from '../api/programs'
import { ToolError } from '../api/tool'
import type { Shelter } from '../terminal/shelter'

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024

export function programsFor(home: string, openShelter: () => Promise<Shelter>, signal: AbortSignal): Programs {
  let opened: Promise<Shelter> | undefined
  const shelter = (): Promise<Shelter> => (opened ??= openShelter())
  return {
    async find(...candidates) {
      const found = await shelter()
      return candidates.map((candidate) => found.find(candidate, home)).find(Boolean)
    },
    environment: async () => (await shelter()).env,
    async run(program, args, { input = '', seconds = 30, env: more } = {}) {
      const env = { ...(await shelter()).env, ...more }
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
          if (error) reject(new ToolError(`${basename(program)} failed (${cause}). Tell the user.`))
          else resolve(stdout)
        })
        child.stdin?.on('error', () => undefined).end(input)
      })
    },
    folder(name) {
      const folder = join(home, 'programs', basename(name))
      mkdirSync(folder, { recursive: true, mode: 0o700 })
      return folder
    },
  }
}
