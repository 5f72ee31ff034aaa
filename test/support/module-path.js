// What electron-vite does for `import file from './x?modulePath'`, for tests that run the sources.
import { createHash } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build } from 'vite'

const root = resolve(import.meta.dirname, '../..')
const SUFFIX = '?modulePath'

export function modulePath(alias) {
  // Inside node_modules, from where the packages that stay outside the bundle are found.
  const folder = join(root, 'node_modules', '.cache', `outrigger-modules-${process.pid}`)
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  const external = Object.keys({ ...dependencies, ...optionalDependencies })
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }))
  return {
    name: 'module-path',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return undefined
      const outDir = join(folder, createHash('sha256').update(id).digest('hex').slice(0, 8))
      const output = { entryFileNames: 'index.mjs', chunkFileNames: '[name]-[hash].mjs' }
      await build({
        root,
        configFile: false,
        logLevel: 'error',
        resolve: { alias },
        ssr: { noExternal: true, external },
        build: { ssr: id.slice(0, -SUFFIX.length), outDir, rolldownOptions: { output } },
      })
      return `export default ${JSON.stringify(join(outDir, 'index.mjs'))}`
    },
  }
}
