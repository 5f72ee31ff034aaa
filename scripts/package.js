// npm run package: this system's desktop packages, into dist/. Arguments go to electron-builder.
import { ensureBuild } from './setup/build.js'
import { ensureElectron } from './setup/electron.js'
import { ensurePackages } from './setup/packages.js'
import { script, step, tool } from './setup/run.js'

await script(() => {
  ensurePackages()
  ensureElectron()
  ensureBuild()
  const flags = ['--config', 'build/electron-builder.js', '--publish', 'never', ...process.argv.slice(2)]
  step('Packaging', [...tool('electron-builder'), ...flags])
})
