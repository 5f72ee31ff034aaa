// The agent's own cost, through the built command line. Each figure and its floor are measured in turns, on Linux.
import fs from 'node:fs'
import { cpus, loadavg, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { durableSaveMs, median, medianMs, runOnPty, search } from './support/floors.mjs'
import { bareLoop, outrigger, play } from './support/play.mjs'

const ROUNDS = 11
const folder = fs.mkdtempSync(join(tmpdir(), 'outrigger-bench-'))
const upTo = (count) => [...Array(count).keys()]
const sourceOf = (file) =>
  upTo(60)
    .map((line) => `export const value_${file}_${line} = lookUp(${line}, 'a line of usual length')\n`)
    .join('')

function place(files, nameOf = (file) => `${file}.ts`) {
  const [home, project] = ['home', 'project'].map((name) => fs.mkdtempSync(join(folder, name)))
  for (const file of upTo(files)) {
    fs.mkdirSync(dirname(join(project, nameOf(file))), { recursive: true })
    fs.writeFileSync(join(project, nameOf(file)), sourceOf(file))
  }
  return { home, project }
}

const read = (file) => ['read_file', { path: `${file}.ts` }, `value_${file}_59`]
const edit = (file) => [
  'apply_diff',
  { path: `${file}.ts`, old_text: `value_${file}_30 `, new_text: 'other ' },
  'Edited',
]
const run = (command) => ['execute_command', { command }, 'Exit code 0']

const rows = new Map()
/** `limit` is the target, in the figure's unit. */
const note = (name, figure, floor, limit) => rows.set(name, [...(rows.get(name) ?? []), { figure, floor, limit }])

async function smallRound() {
  const small = place(200)
  // The first start makes the database.
  await play(outrigger, small, [])
  const start = await play(outrigger, small, [])
  const bareStart = await play(bareLoop, small, [])
  note('Start to exit, ms', start.totalMs, bareStart.totalMs, 1.6 * bareStart.totalMs)
  note('First request, bytes', start.firstBytes, bareStart.firstBytes, 16_000)

  const own = await play(outrigger, small, upTo(200).map(read))
  const bare = await play(bareLoop, small, upTo(200).map(read))
  const [readMs, bareMs] = [own, bare].map(({ stepsMs }) => median(stepsMs.slice(0, 40)))
  const [lateMs, bareLateMs] = [own, bare].map(({ stepsMs }) => median(stepsMs.slice(-20)))
  note('Read, steps 1-40, ms', readMs, bareMs, 1.5 * bareMs)
  note('Read, steps 181-200, ms', lateMs, bareLateMs, 1.5 * bareLateMs)
  note('Peak memory, MB', own.peakMb, bare.peakMb, 1.3 * bare.peakMb)

  const edited = place(30)
  const edits = await play(
    outrigger,
    edited,
    upTo(30).flatMap((file) => [read(file), edit(file)]),
  )
  const saveMs = await durableSaveMs(30, edited.project, sourceOf(0))
  note('Edit, ms', median(edits.stepsMs.filter((_, step) => step % 2)), saveMs, readMs + 2 * saveMs)

  const sum = (n) => `echo $((${n} + 1))`
  const commands = await play(outrigger, place(10), upTo(30).map(sum).map(run))
  const ptyMs = await medianMs(30, (n) => runOnPty(sum(n)))
  note('Command, ms', median(commands.stepsMs), ptyMs, readMs + 1.5 * ptyMs)
}

async function largeRound(large) {
  const text = (n) => `value_${19_990 + n}_59`
  const searches = await play(
    outrigger,
    large,
    upTo(9).map((n) => ['search_in_files', { query: text(n) }, `${19_990 + n}.ts`]),
  )
  const rgMs = await medianMs(9, (n) => search(large.project, text(n)))
  note('Search in 20,000 files, ms', median(searches.stepsMs), rgMs, 1.15 * rgMs)
}

try {
  for (let round = 0; round < ROUNDS; round++) await smallRound()
  const large = place(20_000, (file) => `package${file % 100}/folder${file % 17}/${file}.ts`)
  for (let round = 0; round < ROUNDS; round++) await largeRound(large)
} finally {
  fs.rmSync(folder, { recursive: true })
}

console.log(`The agent: median (range) of ${ROUNDS} rounds; ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`)
for (const [name, rounds] of rows) {
  const [figures, floors, limits] = ['figure', 'floor', 'limit'].map((key) => rounds.map((round) => round[key]))
  const show = (values) =>
    `${median(values).toFixed(1)} (${Math.min(...values).toFixed(1)}-${Math.max(...values).toFixed(1)})`
  const verdict = median(figures) <= median(limits) ? 'met' : 'MISSED'
  console.log(
    `  ${name.padEnd(28)} ${show(figures)}, floor ${show(floors)}, target ${median(limits).toFixed(1)}: ${verdict}`,
  )
}
