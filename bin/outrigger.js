#!/usr/bin/env node
// Runs before the build exists and on Node 20, so it is plain JavaScript and its messages are not in the catalogue.
import { existsSync } from 'node:fs'
import module from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { useCodeCache } from './code-cache.js'

const self = fileURLToPath(import.meta.url)
const appRoot = join(self, '..', '..')
const cli = join(appRoot, 'out', 'main', 'cli.cjs')
const argv = process.argv.slice(2)

function refuse(sentence) {
  console.error(sentence)
  return 1
}

async function runHere() {
  module.enableCompileCache()
  const cacheFolder = module.getCompileCacheDir()
  // Other commands, and a run that fails at once, do not use the code that a turn needs.
  const saveCodeCache = argv[0] === 'run' && cacheFolder ? useCodeCache(dirname(cli), cacheFolder) : undefined
  const code = await module.createRequire(self)(cli).main(argv, appRoot)
  if (code === 0) saveCodeCache?.()
  return code
}

async function run() {
  if (!existsSync(cli)) return refuse(`Outrigger is not built yet; run "npm run build" in ${appRoot}.`)
  if (parseInt(process.versions.node) >= 22 && process.features.require_module) return runHere()
  const { handOver, ownNode } = await import('./hand-over.js')
  const node = ownNode()
  if (node) return handOver(node, [self, ...argv])
  return refuse(
    `Outrigger needs Node 22.12 or later, this is ${process.versions.node}, and its optional "node" package is missing; use a newer Node, or install Outrigger again with optional packages and their scripts allowed.`,
  )
}

const code = await run()
// Writes to a pipe are queued, and exiting would drop them.
const drain = (stream) => new Promise((resolve) => stream.on('error', resolve).write('', resolve))
await Promise.all([drain(process.stdout), drain(process.stderr)])
process.exit(code)
