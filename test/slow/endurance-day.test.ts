// A day's use of the real app, in ten equal rounds. ENDURANCE_TURNS shortens it, in steps of 200.
import { expect, test } from 'vitest'
import { usageOf } from '../support/usage'
import { openWindow, shows } from '../support/window'
import { createWorld, edit, read, search, shell } from '../support/world'

const TURNS = Number(process.env.ENDURANCE_TURNS ?? 2000)
const ROUNDS = 10
const FILES = 20
/** Small enough that the long conversation is compacted again and again. */
const contextWindow = 40_000

/** How far the lowest of the last three rounds may lie above the highest of rounds three to five. */
const SLACK = {
  mainMb: 2,
  pageMb: 3,
  nodes: 200,
  listeners: 50,
  privateMb: 80,
  descriptors: 4,
  threads: 4,
  watches: 0,
  processes: 0,
}

const fileOf = (n) => `src/part${n % FILES}/index.ts`
const sourceOf = (mark) =>
  `export const mark = '${mark}'\n${Array.from({ length: 30 }, (_, n) => `export const price${n} = ${n}\n`).join('')}`

/** Each gives a turn's calls, what its last result holds, and the button that it waits for. */
function kindsOfTurn(marks) {
  const reading = (n) => ({ calls: [[search('price7 '), read(fileOf(n))]], result: marks[n % FILES] })
  const command = (n) => ({ calls: [shell(`seq 40 | tee build.log; expr ${n} + 1`)], result: `40\n${n + 1}` })
  const asking = (n) => ({ calls: [shell(`touch stamp; basename /a/${n}`)], result: String(n), button: 'Allow once' })
  const editing = (isAccepted) => (n) => {
    const at = Math.floor(n / 3) % FILES
    const mark = `mark-${n}-`
    const calls = [read(fileOf(at)), edit(fileOf(at), marks[at], mark)]
    if (isAccepted) marks[at] = mark
    return {
      calls,
      diff: mark,
      button: isAccepted ? 'Accept all' : 'Reject all',
      result: isAccepted ? fileOf(at) : 'Denied',
    }
  }
  return [reading, editing(true), command, reading, editing(true), command, reading, editing(false), asking, reading]
}

/** Runs in the page: Playwright's own polling would take several times as long as the turn. */
async function playInPage({ text, end, diff, button }) {
  async function until(what, find) {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
      const found = find()
      if (found) return found
      await new Promise((resolve) => setTimeout(resolve, 5))
    }
    throw new Error(`${text}: no ${what} in\n${document.body.innerText.slice(-2000)}`)
  }
  const isNamed = (name) => (one) => !one.disabled && (one.ariaLabel ?? one.textContent).startsWith(name)
  const press = async (name) =>
    (await until(name, () => [...document.querySelectorAll('button')].find(isNamed(name)))).click()
  const holds = (selector, words) => until(words, () => document.querySelector(selector)?.textContent.includes(words))

  document.querySelector('textarea[aria-label="Message"]').focus()
  document.execCommand('insertText', false, text)
  await press('Send')
  if (diff) await holds('.monaco-diff-editor', diff)
  if (button) await press(button)
  await holds('[aria-label="Conversation"]', end)
  await until('list that follows', () => !document.querySelector('.to-end'))
  await until('end', () => ![...document.querySelectorAll('button')].some(isNamed('Stop')))
}

async function measure({ app, page }) {
  const megabytes = (bytes) => Math.round(bytes / 2 ** 20 / 0.1) / 10
  const session = await page.context().newCDPSession(page)
  // The second collection frees what the finalizers of the first have let go.
  for (let pass = 0; pass < 2; pass++) {
    await app.evaluate(() => globalThis.gc())
    await session.send('HeapProfiler.collectGarbage')
  }
  const { heapUsed, external } = await app.evaluate(() => process.memoryUsage())
  const { usedSize } = await session.send('Runtime.getHeapUsage')
  const { nodes, jsEventListeners: listeners } = await session.send('Memory.getDOMCounters')
  await session.detach()
  const usage = await usageOf(app.process().pid)
  return { mainMb: megabytes(heapUsed + external), pageMb: megabytes(usedSize), nodes, listeners, ...usage }
}

test.runIf(process.platform === 'linux')(
  `after ${TURNS} turns, what the app holds has levelled off`,
  { timeout: 3_600_000 },
  async () => {
    const marks = Array.from({ length: FILES }, (_, n) => `first-${n}-`)
    const sources = () => Object.fromEntries(marks.map((mark, n) => [fileOf(n), sourceOf(mark)]))
    const world = await createWorld({ ...sources(), 'tsconfig.json': '{}' })
    world.git('init')
    const providers = { test: { baseUrl: world.server.url, models: { model: { contextWindow } } } }
    world.configure({ providers, commands: { allow: ['seq', 'tee', 'expr'] } })
    const ui = await openWindow(world, ['--js-flags=--expose-gc'])
    const kinds = kindsOfTurn(marks)
    let turns = 0
    let summaries = 0
    let steps = []

    world.server.otherwise(({ request }) => (request.tools ? steps.shift() : { text: `Summary ${++summaries}` }))

    async function play(count, title) {
      for (let left = count; left > 0; left--) {
        const n = turns++
        const { calls, result, ...controls } = kinds[n % kinds.length](n)
        const end = `Turn ${n} is over.`
        steps = [...calls, { text: `I ran **this**:\n\n\`\`\`ts\nconst turn = ${n}\n\`\`\`\n\n${end}` }]
        await ui.page.evaluate(playInPage, { text: `${title}, turn ${n}`, end, ...controls })
        expect(world.server.results.at(-1), `turn ${n}`).toContain(result)
        world.server.requests.length = world.server.results.length = 0
      }
    }

    async function startConversation() {
      await ui.button('New conversation').click()
      await shows(ui.page.getByText(/is over\./)).toHaveCount(0)
    }

    const levels = []
    const half = TURNS / ROUNDS / 2
    await play(kinds.length, 'The long one')
    for (let round = 0; round < ROUNDS; round++) {
      const startedAt = Date.now()
      for (const title of ['A fix', 'A question']) {
        await startConversation()
        await play(half / 2, title)
      }
      await ui.sidebar
        .getByRole('button', { name: /The long one/ })
        .first()
        .click()
      await shows(ui.conversation).toContainText('The long one')
      await play(half, 'The long one')
      levels.push({ turns, ...(await measure(ui)), seconds: Math.round((Date.now() - startedAt) / 1000) })
    }
    console.table(levels)

    for (const [name, source] of Object.entries(sources())) expect(world.text(name)).toBe(source)
    expect.soft(summaries, 'compactions').toBeGreaterThan(0)
    for (const [name, slack] of Object.entries(SLACK)) {
      const values = levels.map((level) => level[name])
      const early = Math.max(...values.slice(2, 5))
      const late = Math.min(...values.slice(-3))
      expect(early, name).toBeGreaterThan(0)
      expect.soft(late, `${name}: ${values.join(' ')}`).toBeLessThanOrEqual(early + slack)
    }
  },
)
