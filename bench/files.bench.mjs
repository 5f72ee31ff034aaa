// The file tools at their limits, through the built command line and a model that answers at once.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { json } from 'node:stream/consumers'

const BIN = resolve(import.meta.dirname, '../bin/outrigger.js')
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))'

/** Has the model make one call. The time runs from its reply to the next request. */
async function measure(label, prepare, name, args, expected) {
  const home = fs.mkdtempSync(join(tmpdir(), 'outrigger-bench-'))
  const project = join(home, 'project')
  fs.mkdirSync(project)
  prepare(project)

  const times = []
  let result = ''
  const server = createServer(async (request, response) => {
    result = (await json(request)).messages.at(-1).content
    const call = { tool_calls: [{ index: 0, id: 'call', function: { name, arguments: JSON.stringify(args) } }] }
    const delta = times.push(performance.now()) === 1 ? call : { content: 'Done.' }
    response.setHeader('content-type', 'text/event-stream')
    response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const providers = { bench: { baseUrl: `http://127.0.0.1:${server.address().port}` } }
  fs.writeFileSync(join(home, 'settings.json'), JSON.stringify({ model: 'bench/model', providers }))

  const env = { ...process.env, OUTRIGGER_HOME: home }
  const child = spawn(process.execPath, ['--import', REPORT_PEAK, BIN, 'run', '--yes', '--project', project, 'Go'], {
    env,
  })
  const peakKb = Number((await child.stdout.toArray()).join('').trim().split('\n').at(-1))
  server.close()
  fs.rmSync(home, { recursive: true })
  if (!result.includes(expected)) throw new Error(`${label}: ${result.slice(0, 200)}`)
  console.log(
    `  ${label.padEnd(44)} ${(times[1] - times[0]).toFixed(0).padStart(6)} ms, peak ${(peakKb / 1000).toFixed(0)} MB`,
  )
  return peakKb / 1000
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
