import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { constants } from 'node:os'
import { join } from 'node:path'

const windows = process.platform === 'win32'

/** The Node that the `node` package installs, so that the user's own may be an old one. npm may put it above us. */
export const ownNode = () =>
  createRequire(import.meta.url)
    .resolve.paths('node')
    .map((folder) => join(folder, 'node', 'bin', windows ? 'node.exe' : 'node'))
    .find((path) => existsSync(path))

/** Runs a program in this one's place: it gets the streams and the signals, and its end is ours. */
export function handOver(program, args, options = {}) {
  const child = spawn(program, args, { stdio: 'inherit', ...options })
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP']
  // On Windows the console tells the child itself, and `kill` would end it with no time to clean up.
  const forward = (signal) => windows || child.kill(signal)
  for (const signal of signals) process.on(signal, forward)
  return new Promise((resolve, reject) => {
    child.on('error', reject)
    child.on('exit', (code, signal) => {
      for (const name of signals) process.off(name, forward)
      resolve(code ?? 128 + constants.signals[signal])
    })
  })
}
