// What the terminal adds to a bare PTY: for a flood of output, and for a short command. Needs bash.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { cpus, loadavg, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'

const ROUNDS = 5
const SHORT_COMMANDS = 200
const FLOOD = `yes ${'x'.repeat(99)} | head -c 200000000`
const repository = resolve(import.meta.dirname, '..')
// Under node_modules, so that the bundle finds node-pty.
const bundle = join(repository, 'node_modules/.cache/bench-commands/terminal.mjs')

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

const subjects = {
  async bare() {
    const { default: pty } = await import('node-pty')
    const run = (command) =>
      new Promise((done) => {
        const child = pty.spawn('bash', ['--noprofile', '--norc', '-c', command], { encoding: null })
        child.onData(() => {})
        child.onExit(done)
      })
    return { run, close() {} }
  },
  async outrigger(home) {
    const { createTerminal } = await import(pathToFileURL(bundle).href)
    let count = 0
    const terminal = createTerminal({ home, nextId: () => ++count })
    const { signal } = new AbortController()
    const commands = terminal.commandsFor({ root: home, shell: { env: {} }, hiddenVariables: [], signal })
    return { run: (command) => commands.run({ command, timeout: 600 }), close: terminal.close }
  },
}

async function measure(name) {
  const home = mkdtempSync(join(tmpdir(), 'outrigger-bench-'))
  const { run, close } = await subjects[name](home)
  const time = async (command) => {
    const start = performance.now()
    await run(command)
    return performance.now() - start
  }
  await run('true')
  const before = process.memoryUsage.rss()
  const floodMs = await time(FLOOD)
  const floodMb = (process.resourceUsage().maxRSS * 1024 - before) / 1e6
  const times = []
  for (let n = 0; n < SHORT_COMMANDS; n++) times.push(await time('echo hello'))
  await close()
  rmSync(home, { recursive: true })
  console.log(JSON.stringify({ floodMs, floodMb, shortMs: median(times) }))
}

async function compare() {
  const { build } = await import('vite')
  await build({
    configFile: false,
    logLevel: 'error',
    root: repository,
    resolve: { alias: { '@shared': join(repository, 'src/shared') } },
    ssr: { external: true },
    build: {
      ssr: 'src/main/terminal/index.ts',
      outDir: resolve(bundle, '..'),
      rollupOptions: { output: { entryFileNames: 'terminal.mjs' } },
    },
  })
  const samples = { bare: [], outrigger: [] }
  // Each sample has a process of its own, and the two take turns, so that both meet the same load.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, list] of Object.entries(samples)) {
      list.push(JSON.parse(execFileSync(process.execPath, [import.meta.filename, name], { encoding: 'utf8' })))
    }
  }
  console.log(`Commands: median (range) of ${ROUNDS}; ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`)
  const labels = { floodMs: '200 MB flood, ms', floodMb: '200 MB flood, peak MB added', shortMs: 'echo, ms' }
  for (const [key, label] of Object.entries(labels)) {
    const [bare, ours] = Object.values(samples).map((list) => list.map((sample) => sample[key]))
    const show = (values) =>
      `${median(values).toFixed(1)} (${Math.min(...values).toFixed(1)}-${Math.max(...values).toFixed(1)})`
    const ratio = (median(ours) / median(bare)).toFixed(2)
    console.log(`  ${label.padEnd(28)} bare PTY ${show(bare)}, Outrigger ${show(ours)}, ratio ${ratio}`)
  }
}

await (process.argv[2] in subjects ? measure(process.argv[2]) : compare())
