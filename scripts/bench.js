// npm run bench [-- NAME…]: runs each bench/*.bench.mjs whose name holds one of the words.
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { ensureBuild } from './setup/build.js'
import { ensurePackages } from './setup/packages.js'
import { nodePath, root, script, SetupError, step } from './setup/run.js'

await script(() => {
  const words = process.argv.slice(2)
  const folder = join(root, 'bench')
  const all = (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.endsWith('.bench.mjs')).sort()
  const chosen = all.filter((name) => words.length === 0 || words.some((word) => name.includes(word)))
  if (chosen.length === 0) throw new SetupError(`No benchmark matches; bench/ has ${all.join(', ') || 'none'}.`)
  ensurePackages()
  ensureBuild()
  for (const name of chosen) step(name, [nodePath(), join(folder, name)])
})
