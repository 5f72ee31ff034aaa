// The declarations of `outrigger/api`.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { CHATTER, root, step, tool } from './run.js'

const folder = join(root, 'out', 'types')

/** Outside this project there is no `@shared`, and an import needs its file's ending. */
function portable(file, specifier) {
  const target = specifier.startsWith('@shared/') ? join(folder, specifier.slice(1)) : join(dirname(file), specifier)
  const path = relative(dirname(file), target).replaceAll('\\', '/')
  const isFolder = readdirSync(dirname(target)).includes(path.split('/').at(-1))
  return `./${path}${isFolder ? '/index' : ''}.js`
}

export function buildTypes() {
  rmSync(folder, { recursive: true, force: true })
  step('The declarations', [...tool('typescript-7', 'tsc'), '-p', 'tsconfig.api.json'], { stdio: CHATTER })
  for (const name of readdirSync(folder, { recursive: true }).filter((entry) => entry.endsWith('.d.ts'))) {
    const file = join(folder, name)
    const text = readFileSync(file, 'utf8')
    writeFileSync(
      file,
      text.replace(/(?<=(?:from |import\()['"])(?:\.|@shared\/)[^'"]*/g, (specifier) => portable(file, specifier)),
    )
  }
}
