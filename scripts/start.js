// npm start: sets up what is missing, then becomes the `outrigger` command.
import { join } from 'node:path'
import { handOver } from '../bin/hand-over.js'
import { ensureBuild } from './setup/build.js'
import { ensureElectron } from './setup/electron.js'
import { withoutNpm } from './setup/environment.js'
import { ensurePackages } from './setup/packages.js'
import { nodePath, root, script, SetupError } from './setup/run.js'
import { checkSandbox, ensureSystemPackages, hasDisplay } from './setup/system.js'

const args = process.argv.slice(2)
const [first = 'open'] = args
const asksAbout = args.includes('--help') || args.includes('-h')
const opensWindow = !asksAbout && /^(open|\.\.?)$|^--project|[\\/]/.test(first)

await script(() => {
  if (opensWindow && !hasDisplay()) {
    throw new SetupError(
      'There is no display to open a window on; start Outrigger from a desktop, or use: npm start -- run "your request"',
    )
  }
  ensurePackages()
  if (opensWindow) {
    const electron = ensureElectron()
    ensureSystemPackages(electron)
    checkSandbox(electron)
  }
  ensureBuild()

  const command = [
    join(root, 'bin', 'outrigger.js'),
    ...(opensWindow ? ['open', '--wait', ...args.slice(first === 'open' ? 1 : 0)] : args),
  ]
  const env = withoutNpm(process.env)
  // npm moved to our folder.
  if (process.env.npm_lifecycle_event && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD)
  if (process.platform !== 'win32') process.execve?.(nodePath(), [nodePath(), ...command], env)
  return handOver(nodePath(), command, { env })
})
