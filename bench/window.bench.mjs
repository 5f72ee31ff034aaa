// Starting the built app, beside an empty Electron window: the time until it accepts typing, and its memory.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { availableParallelism, loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Database from 'better-sqlite3'
import { appFolder, launch, needDisplay } from './support/electron.mjs'
import { median } from './support/floors.mjs'
import { useModelAt } from './support/settings.mjs'

needDisplay()

const ROUNDS = 15
const CONVERSATIONS = 20
const MESSAGES = 20
const SETTLE_MS = 2000
const TARGET = { time: 1.5, memory: 1.4 }

const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'outrigger-bench-')))
const [home, project, empty] = ['home', 'project', 'empty'].map((name) => join(folder, name))
for (const path of [home, project, empty]) fs.mkdirSync(path)
// No request is sent, so nothing listens there.
useModelAt(home, 'http://127.0.0.1:9')

// The floor has the app's size and sandbox, and a profile that lasts between starts, as the app's does.
fs.writeFileSync(join(empty, 'package.json'), JSON.stringify({ name: 'empty', main: 'main.cjs' }))
fs.writeFileSync(join(empty, 'index.html'), '<!doctype html><textarea aria-label="Message" autofocus></textarea>')
fs.writeFileSync(
  join(empty, 'main.cjs'),
  `const { app, BrowserWindow } = require('electron')
  app.setPath('userData', ${JSON.stringify(join(folder, 'profile'))})
  app.whenReady().then(() => {
    const webPreferences = { sandbox: true, spellcheck: false }
    new BrowserWindow({ width: 1280, height: 820, autoHideMenuBar: true, webPreferences }).loadFile('index.html')
  })`,
)

const answer = (n) => `The **subtotal** in \`src/cart.js:${n}\` adds each price once.

- Multiply by the quantity.
- Keep the *shipping* rule.

\`\`\`js
export const total = (items) => items.reduce((sum, item) => sum + item.price * item.quantity, 0)
\`\`\``

/** Writes conversations straight into the store. Their ids are their numbers. */
function seed() {
  const db = new Database(join(home, 'outrigger.db'))
  const run = (sql, ...values) => db.prepare(sql).run(...values).lastInsertRowid
  db.transaction(() => {
    for (const id of Array.from({ length: CONVERSATIONS }, (_, n) => String(n))) {
      const columns = 'id, title, project_id, root, created_at, updated_at'
      run(`INSERT INTO conversations (${columns}) SELECT ?, ?, id, root, 1, 1 FROM projects`, id, `Cart ${id}`)
      let leaf = null
      for (let n = 2; n <= MESSAGES; n += 2) {
        const turn = run('INSERT INTO turns (conversation_id, started_at) VALUES (?, 1)', id)
        const parts = [{ type: 'text', text: answer(n) }]
        const reply = { type: 'reply', model: 'bench/model', parts, usage: { inputTokens: 1, outputTokens: 1 } }
        for (const body of [{ type: 'user', text: `Question ${n}` }, reply]) {
          const columns = 'conversation_id, parent_id, turn_id, created_at, body'
          leaf = run(`INSERT INTO entries (${columns}) VALUES (?, ?, ?, 1, ?)`, id, leaf, turn, JSON.stringify(body))
        }
      }
      run('UPDATE conversations SET leaf_id = ? WHERE id = ?', leaf, id)
    }
  })()
  db.close()
}

/** In MB, of a process and all below it. RSS counts a shared page in each process, and PSS once. Linux only. */
function memoryOf(pid) {
  if (process.platform !== 'linux') return {}
  const table = execFileSync('ps', ['-eo', 'pid=,ppid='], { encoding: 'utf8' })
  const pairs = [...table.matchAll(/(\d+) +(\d+)/g)].map(([, child, parent]) => [Number(child), Number(parent)])
  const treeOf = (top) => [top, ...pairs.flatMap(([child, parent]) => (parent === top ? treeOf(child) : []))]
  const rollups = treeOf(pid).map((one) => fs.readFileSync(`/proc/${one}/smaps_rollup`, 'utf8'))
  const sum = (field) => rollups.reduce((total, text) => total + Number(field.exec(text)[1]) / 1024, 0)
  return { rss: sum(/^Rss: +(\d+)/m), pss: sum(/^Pss: +(\d+)/m), processes: rollups.length }
}

const box = 'textarea[aria-label="Message"]'

/** One start. `afterwards` gets the page once all is measured. */
async function start(args, afterwards) {
  const began = performance.now()
  const app = await launch(home, args)
  try {
    const page = await app.firstWindow()
    // In every frame: a locator looks less and less often, which would round the time up.
    await page.waitForFunction((selector) => globalThis.document.activeElement?.matches(selector), box)
    await page.keyboard.type('x')
    const typed = await page.evaluate(() => globalThis.document.activeElement.value)
    const time = performance.now() - began
    await sleep(SETTLE_MS)
    const memory = memoryOf(app.process().pid)
    const kept = await page.inputValue(box)
    if (!typed.includes('x') || kept !== typed) throw new Error(`The box held "${typed}", and then "${kept}".`)
    await page.fill(box, '')
    await afterwards?.(page)
    return { time, ...memory }
  } finally {
    await app.close()
  }
}

const outrigger = [appFolder, project]
const openConversation = (page) =>
  page.evaluate(() => globalThis.outrigger.request('conversation.open', { conversationId: '0' }))

const spread = (values, digits) =>
  `${median(values).toFixed(digits)} (${Math.min(...values).toFixed(digits)} to ${Math.max(...values).toFixed(digits)})`
const row = (label, ...cells) => console.log(`  ${label.padEnd(26)}${cells.map((cell) => cell.padEnd(24)).join('')}`)

try {
  await start(outrigger)
  seed()
  await start(outrigger, openConversation)
  // These fill the caches of compiled code.
  for (const args of [[empty], outrigger, outrigger]) await start(args)

  const rounds = []
  for (let round = 0; round < ROUNDS; round++) rounds.push([await start([empty]), await start(outrigger)])

  console.log(`Window: the built app on a conversation of ${MESSAGES} messages, median and range of ${ROUNDS}`)
  row('', 'Empty window', 'Outrigger', 'Ratio in a round')
  const labels = { time: 'Accepts typing, ms', rss: 'Sum of RSS, MB', pss: 'Sum of PSS, MB', processes: 'Processes' }
  for (const [figure, label] of Object.entries(labels).filter(([name]) => name in rounds[0][0])) {
    const of = (side) => rounds.map((round) => round[side][figure])
    const ratios = rounds.map(([floor, ours]) => ours[figure] / floor[figure])
    row(label, spread(of(0), 0), spread(of(1), 0), spread(ratios, 2))
  }
  row('Targets', `${TARGET.time} times the time, ${TARGET.memory} times the memory`)
  row('Load of the machine', `${loadavg()[0].toFixed(1)} on ${availableParallelism()} cores`)
} finally {
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
}
