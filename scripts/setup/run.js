// Everything in this folder runs before anything is installed, on Node 20: it imports no package.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { ownNode } from '../../bin/hand-over.js'

export const root = join(fileURLToPath(import.meta.url), '..', '..', '..')

/** One sentence with the cause and the next step, shown without a stack. */
export class SetupError extends Error {}

/** Standard output belongs to the app. */
export const CHATTER = ['ignore', 2, 2]

export const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'))

/** Exits with the code that `work` returns. */
export async function script(work) {
  try {
    process.exitCode = await work()
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    console.error(error.message)
    process.exitCode = 1
  }
}

export function run(program, args, options = {}) {
  const { status, signal } = spawnSync(program, args, { cwd: root, stdio: CHATTER, ...options })
  if (signal === 'SIGINT') process.exit(130)
  return status === 0
}

/** What a program prints, or undefined if it fails. */
export function outputOf(program, args) {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' })
  return status === 0 ? stdout : undefined
}

/** For programs of POSIX systems only. */
export const isOnPath = (name) => (process.env.PATH ?? '').split(delimiter).some((dir) => existsSync(join(dir, name)))

export function nodePath() {
  const own = ownNode()
  if (own) return own
  if (parseInt(process.versions.node) >= 22 && process.features.require_module) return process.execPath
  throw new SetupError(
    `Outrigger needs Node 22.12 or later, this is ${process.versions.node}, and the optional "node" package is missing; use a newer Node, or run "npm ci" to try that package again.`,
  )
}

/** The command line of a package's program, with no shell and no shim in between. */
export function tool(packageName, name = packageName) {
  const { bin } = readJson('node_modules', packageName, 'package.json')
  return [nodePath(), join(root, 'node_modules', packageName, bin[name] ?? bin)]
}

/** Our tools start `node` by name too, and the first run's PATH was made before ours was installed. */
export function toolEnvironment() {
  const pathKey = Object.keys(process.env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH'
  return { ...process.env, [pathKey]: dirname(nodePath()) + delimiter + process.env[pathKey] }
}

/** Runs one step of a script, which ends there if the step fails. */
export function step(name, [program, ...args], options = {}) {
  console.error(`\n== ${name}`)
  if (!run(program, args, { stdio: 'inherit', env: toolEnvironment(), ...options })) {
    throw new SetupError(`${name} failed; see the messages above.`)
  }
}
