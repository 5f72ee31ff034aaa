// npm run build
import { build } from './setup/build.js'
import { ensurePackages } from './setup/packages.js'
import { script } from './setup/run.js'

await script(() => {
  ensurePackages()
  build()
})
