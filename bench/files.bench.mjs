// The file tools at their limits, through the built command line and a model that answers at once.
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { outrigger, play } from './support/play.mjs'

/** Has the model make one call, and gives the peak memory. */
async function measure(label, prepare, ...call) {
  const home = fs.mkdtempSync(join(tmpdir(), 'outrigger-bench-'))
  const project = join(home, 'project')
  try {
    fs.mkdirSync(project)
    prepare(project)
    const { stepsMs, peakMb } = await play(outrigger, { home, project }, [call])
    console.log(`  ${label.padEnd(44)} ${stepsMs[0].toFixed(0).padStart(6)} ms, peak ${peakMb.toFixed(0)} MB`)
    return peakMb
  } finally {
    fs.rmSync(home, { recursive: true })
  }
}

const writeLog = (megabytes) => (project) => {
  const megabyte = `${'log entry '.repeat(10).slice(1)}\n`.repeat(10_000)
  for (let n = 0; n < megabytes; n++) fs.appendFileSync(join(project, 'a.log'), megabyte)
  fs.appendFileSync(join(project, 'a.log'), 'one\ntwo\nthree\n')
}
const writeMany = (project) => {
  for (let n = 0; n < 5000; n++)
    fs.writeFileSync(join(project, `${n}.txt`), `file ${n}\nold\n${'more text\n'.repeat(50)}`)
}

console.log('Files: one call each, in a fresh process')
const lastLines = { path: 'a.log', start_line: 5_000_001, end_line: 5_000_003 }
const peak = await measure('The last three lines of a 500 MB log', writeLog(500), 'read_file', lastLines, 'three')
const edits = [{ old_text: 'two', new_text: '2' }]
await measure('One edit in a 20 MB file', writeLog(20), 'apply_diff', { path: 'a.log', edits }, 'Edited')
await measure(
  'A replacement in 5,000 files',
  writeMany,
  'search_in_files',
  { query: 'old', replace: 'new' },
  '5000 files',
)
if (peak >= 300) throw new Error('Reading a range of a big file must stay under 300 MB.')
