// What undo adds to a command, through the built command line with a model that answers at once and with one that
// takes a second. FILES=200000 chooses the largest size. Needs bash.
import { execFileSync, spawn } from 'node:child_process'
import { on, once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import { cpus, loadavg, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, scan } from './support/floors.mjs'
import { writeProject } from './support/project.mjs'
import { useModelAt } from './support/settings.mjs'

const BIN = resolve(import.meta.dirname, '../bin/outrigger.js')
const FILES = Number(process.env.FILES ?? 20_000)
const SIZES = [0, FILES / 10, FILES]
const ROUNDS = Number(process.env.ROUNDS ?? 9)
/** With an instant model, a command waits for the scan after the one before it, so a round is a run of commands. */
const MODELS = [
  { name: 'An instant model', thinkMs: 0, commands: 5 },
  { name: 'A model that takes a second', thinkMs: 1000, commands: 1 },
]
/** Long enough for the scan after a round's last command to end, so that it does not slow the next project's round. */
const REST_MS = FILES / 50
const TARGET = { scans: 1.3, growth: 12 }

/** Starts a turn whose model holds each reply back until the benchmark has a command for it. */
async function startTurn(folder, files) {
  const home = join(folder, 'home')
  const project = join(folder, 'project')
  writeProject(project, files)
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  fs.mkdirSync(home)
  useModelAt(home, `http://127.0.0.1:${server.address().port}`)

  const env = { ...process.env, OUTRIGGER_HOME: home }
  const requests = on(server, 'request', { close: ['close'] })
  const args = [BIN, 'run', '--yes', '--project', project, 'Go']
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] })
  const printed = child.stderr.toArray()
  const exited = once(child, 'exit').then(() => server.close())
  let response
  async function nextRequest() {
    const { value, done } = await requests.next()
    if (done) throw new Error(`The turn ended early: ${(await printed).join('').slice(-500)}`)
    response = value[1]
    if (value[0].method === 'GET') {
      response.writeHead(404).end()
      return nextRequest()
    }
    await json(value[0])
  }
  function reply(delta) {
    response.setHeader('content-type', 'text/event-stream')
    response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`)
  }
  await nextRequest()

  let count = 0
  return {
    project,
    /** Writes one new file. The time runs from the model's reply to the next request. */
    async command() {
      const call = { name: 'execute_command', arguments: JSON.stringify({ command: `echo ${++count} > ${count}.txt` }) }
      const start = performance.now()
      reply({ tool_calls: [{ index: 0, id: `call${count}`, function: call }] })
      await nextRequest()
      return performance.now() - start
    },
    /** The times count only if every command ran and was covered. */
    async finish() {
      reply({ content: 'Done.' })
      await exited
      const preview = execFileSync(process.execPath, [BIN, 'undo', '--dry-run', '--project', project], { env })
      const covered = String(preview).match(/remove +\d+\.txt/g)?.length ?? 0
      if (covered !== count) throw new Error(`Undo covers ${covered} of ${count} commands among ${files} files.`)
    },
    stop: () => (child.kill(), exited),
  }
}

/** The mean wait for a command that follows another. */
async function waitWith({ thinkMs, commands }, turn) {
  await turn.command()
  let total = 0
  for (let count = 0; count < commands; count++) {
    if (thinkMs > 0) await sleep(thinkMs)
    total += await turn.command()
  }
  await sleep(REST_MS)
  return total / commands
}

async function measure(folder) {
  const subjects = []
  try {
    for (const files of SIZES) {
      const turn = await startTurn(join(folder, String(files)), files)
      subjects.push({ files, turn, first: await turn.command(), waits: MODELS.map(() => []), scans: [] })
    }
    // The projects and their floors take turns, in both orders, so that all meet the same load.
    for (let round = 0; round < ROUNDS; round++) {
      for (const { turn, waits, scans } of round % 2 ? subjects : subjects.toReversed()) {
        for (const [index, model] of MODELS.entries()) {
          const start = performance.now()
          scan(turn.project)
          scans.push(performance.now() - start)
          waits[index].push(await waitWith(model, turn))
        }
      }
    }
    for (const { turn } of subjects) await turn.finish()
    return subjects
  } finally {
    await Promise.all(subjects.map(({ turn }) => turn.stop()))
  }
}

const folder = fs.mkdtempSync(join(tmpdir(), 'outrigger-bench-'))
const [empty, small, large] = await measure(folder).finally(() => fs.rmSync(folder, { recursive: true }))

const show = (values) =>
  `${median(values).toFixed(1)} (${Math.min(...values).toFixed(1)}-${Math.max(...values).toFixed(1)})`
// Round by round, since the load drifts by more than the small project adds.
const added = ({ waits }, model) => median(waits[model].map((ms, round) => ms - empty.waits[model][round]))
const inScans = (subject, model) => added(subject, model) / median(subject.scans)

console.log(`Undo: ms, median (range) of ${ROUNDS}; ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`)
for (const [model, { name }] of MODELS.entries()) {
  console.log(`  ${name}\n    Empty project  command ${show(empty.waits[model])}`)
  for (const subject of [small, large])
    console.log(
      `    ${`${subject.files} files`.padEnd(14)} command ${show(subject.waits[model])}, bare scan ${show(subject.scans)}, ` +
        `added ${added(subject, model).toFixed(1)} = ${inScans(subject, model).toFixed(2)} scans`,
    )
}
console.log(`  First command, at once: ${[empty, small, large].map(({ first }) => first.toFixed(0)).join(', ')}`)
const growth = added(large, 1) / added(small, 1)
console.log(`  Ten times the files: ${growth.toFixed(1)} times as much added, with the slower model`)
if (MODELS.some((_, model) => inScans(large, model) > TARGET.scans))
  throw new Error(`A command must add at most ${TARGET.scans} scans.`)
if (growth > TARGET.growth) throw new Error(`Ten times the files must cost at most ${TARGET.growth} times as much.`)
