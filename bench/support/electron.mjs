import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { _electron } from 'playwright'
import { confirmingClose } from '../../e2e/support/close.js'
import { hasDisplay } from '../../scripts/setup/system.js'

export const appFolder = resolve(import.meta.dirname, '../..')

/** Where there is none, runs this benchmark again under Xvfb, and exits. */
export function needDisplay() {
  if (hasDisplay()) return
  const { status, error } = spawnSync('xvfb-run', ['-a', ...process.argv], { stdio: 'inherit' })
  if (error) throw new Error('This benchmark needs a display, or xvfb-run.', { cause: error })
  process.exit(status ?? 1)
}

export function launch(home, args) {
  const env = { ...process.env, OUTRIGGER_HOME: home, OUTRIGGER_KEYCHAIN: 'off' }
  delete env.ELECTRON_RUN_AS_NODE
  // Chromium refuses to run as root with its sandbox.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return _electron
    .launch({
      executablePath: createRequire(import.meta.url)('electron'),
      args: [...flags, ...args],
      env,
    })
    .then(confirmingClose)
}
