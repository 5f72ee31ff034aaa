import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHATTER, nodePath, root, step, tool } from './run.js'
import { buildTypes } from './types.js'

const INPUTS = [
  'src',
  'resources',
  'editors',
  'electron.vite.config.ts',
  'package.json',
  'package-lock.json',
  'tsconfig.base.json',
]
const OUTPUTS = ['main/index.cjs', 'main/cli.cjs', 'preload/index.cjs', 'renderer/index.html', 'vscode/outrigger.vsix']
const stamp = join(root, 'out', '.inputs')

function describe(path) {
  const stat = statSync(path, { throwIfNoEntry: false })
  if (!stat || path.endsWith('.test.ts')) return []
  if (!stat.isDirectory()) return [`${path} ${stat.size} ${stat.mtimeMs}`]
  return readdirSync(path)
    .sort()
    .flatMap((name) => describe(join(path, name)))
}

function fingerprint() {
  const files = INPUTS.flatMap((input) => describe(join(root, input)))
  return createHash('sha256').update(files.join('\n')).digest('hex')
}

export function build() {
  // Taken first, so that a file saved during the build causes another.
  const inputs = fingerprint()
  rmSync(stamp, { force: true })
  step('The build', [...tool('electron-vite'), 'build', '--logLevel', 'warn'], { stdio: CHATTER })
  buildTypes()
  step('The extension', [nodePath(), join(root, 'editors', 'vscode', 'build.js')], { stdio: CHATTER })
  writeFileSync(stamp, inputs)
}

export function ensureBuild() {
  const complete = existsSync(stamp) && OUTPUTS.every((path) => existsSync(join(root, 'out', path)))
  if (!complete || readFileSync(stamp, 'utf8') !== fingerprint()) build()
}
