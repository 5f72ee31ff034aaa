// npm runs this before it packs Outrigger, as it also does to install it from git, and after each install in a checkout.
import { realpathSync } from 'node:fs'
import { ensureBuild } from './setup/build.js'
import { ensurePackages } from './setup/packages.js'
import { root, script } from './setup/run.js'

const { npm_command: command, INIT_CWD: typedIn = root } = process.env
const packs = command === 'pack' || command === 'publish' || realpathSync(typedIn) !== realpathSync(root)

// An install in a checkout builds nothing: the scripts do that when they need it.
if (packs) {
  await script(() => {
    ensurePackages()
    ensureBuild()
  })
}
