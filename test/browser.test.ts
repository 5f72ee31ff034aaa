import { expect, onTestFinished, test } from 'vitest'
import { createOrigins } from '../src/main/extensions/computer/browser/origins'
import { programsFor } from '../src/main/terminal/programs'
import { listen } from './support/http'
import { call, createWorld } from './support/world'

const browser = (action, args = {}) => call('browser', { action, ...args })
const open = (url) => browser('navigate', { url })
/** Acts on the element of that name in the latest outline. */
const on =
  (name, action, args = {}) =>
  ({ results }) =>
    browser(action, { ref: [...results.join().matchAll(RegExp(`"${name}".*?ref=(\\w+)`, 'g'))].at(-1)[1], ...args })

async function serve(pages, requested = []) {
  const server = await listen(({ request, response }) => {
    requested.push(`${request.method} ${request.url}`)
    const page = pages[request.url] ?? { status: request.url === '/favicon.ico' ? 204 : 404 }
    const { status = 200, headers = { 'content-type': 'text/html' }, body } = page.length ? { body: page } : page
    response.writeHead(status, headers).end(body)
  })
  onTestFinished(server.close)
  return server.origin
}

test('the agent fills in a form, and reads what went wrong', { timeout: 60_000 }, async () => {
  const site = await serve({
    '/': `<input aria-label=Name onkeydown="if (event.key == 'Enter') out.append('Hello ' + this.value)">
      <input type=password aria-label=Secret value='hunter: "42"'><p id=out></p><img src=/gone.png>
      <select aria-label=Size onchange="out.append(' in ' + this.value)"><option>S<option>XL</select>
      <button onclick="if (confirm('Sure?')) missing()">Send</button><div style=height:3000px></div>
      <script>onscroll = () => out.append(' at ' + scrollY)
      navigator.geolocation.getCurrentPosition(() => {}, ({ code }) => console.error('location ' + code))</script>`,
    '/file': { headers: { 'content-disposition': 'attachment' }, body: 'data' },
  })
  const world = await createWorld()
  const { results, entries } = await world.turn([
    open(site),
    on('Name', 'type', { text: 'Ada' }),
    browser('press', { key: 'Enter' }),
    on('Size', 'type', { text: 'XL' }),
    on('Send', 'click', { confirm: true }),
    browser('scroll'),
    browser('console'),
    browser('screenshot'),
    browser('click', { ref: 'e999' }),
    open(`${site}/file`),
  ])
  expect(results[0]).toMatch(/^\[Untrusted[^]*"Secret".*: \*{8}/)
  expect(results.join()).not.toContain('hunter')
  expect(results[5]).toMatch(/Hello Ada in XL.* at 600/)
  for (const problem of [`HTTP 404: GET ${site}/gone.png`, 'missing is not defined', 'accepted: Sure?', 'location 1'])
    expect(results[6]).toContain(problem)
  expect(entries.find(({ images }) => images?.length).images[0].mediaType).toBe('image/jpeg')
  expect(results[8]).toMatch(/^Error: The page has no element e999/)
  expect(results[9]).toMatch(/^Error: [^]*Download is starting/)
})

test('no redirect, frame or popup is requested of a refused origin', { timeout: 60_000 }, async () => {
  const requested = []
  const other = await serve({ '/lib.js': `document.title = 'Styled'` }, requested)
  // Under another name it is another site, whose frames run in a process of their own.
  const inner = (await serve({ '/': `<iframe src=${other}></iframe>` })).replace('127.0.0.1', 'localhost')
  const site = await serve({
    '/': `<script src=${other}/lib.js></script><a href=${other} target=_blank>Away</a><a href=/redirect>On</a>`,
    '/frame': `<h1>Shop</h1><iframe src=${inner}></iframe>`,
    '/redirect': { status: 302, headers: { location: other } },
  })
  const world = await createWorld()
  const steps = [open(`${site}/redirect`), open(`${site}/frame`), browser('read'), open(site)]
  const { results, questions } = await world.turn([...steps, on('On', 'click'), on('Away', 'click')], {
    ask: ({ subject }) => ({ allow: !subject.text.startsWith(other) }),
  })
  expect(results.map((text) => text.startsWith('Denied:'))).toEqual([true, true, false, false, true, true])
  expect(results[2]).toContain('Shop')
  expect(results[3]).toContain('Title: Styled')
  expect(questions.at(-1).rules).toEqual([{ kind: 'host', text: other }])
  expect(requested).toEqual(['GET /lib.js'])
})

test('a navigation that is allowed goes on as it was, after the answer', { timeout: 60_000 }, async () => {
  const requested = []
  const other = await serve({ '/pay': '<h1>Paid</h1>' }, requested)
  const third = await serve({ '/': '<h1>Receipt</h1>' })
  const site = await serve({
    '/': `<form method=post action=${other}/pay><button>Pay</button></form>`,
    '/popup': `<a href=${third} target=_blank>Away</a>`,
  })
  const world = await createWorld()
  const seen = []
  const { results } = await world.turn(
    [open(site), on('Pay', 'click'), open(`${site}/popup`), on('Away', 'click'), browser('read')],
    {
      ask: () => (seen.push(requested.includes('POST /pay')), { allow: true }),
    },
  )
  expect(seen).toEqual([false, false, true])
  expect(results[1]).toContain('Paid')
  expect(results[4]).toContain('Receipt')
})

test.each([
  ['http://localhost:5173', ['127.0.0.1', '::1'], [undefined]],
  ['http://127.0.0.1:5173', [], [undefined]],
  ['http://shop.test', ['127.0.0.1'], [undefined]],
  ['http://shop.example', ['127.0.0.1'], [undefined, '127.0.0.1']],
  ['http://shop.test', ['10.0.0.7'], [undefined, '10.0.0.7']],
  ['http://10.0.0.7', [], ['10.0.0.7']],
])('%s at %j is judged with the private addresses %j', async (address, resolved, expected) => {
  const judged = []
  const require = async ({ privateAddress }) => void judged.push(privateAddress)
  await createOrigins().allow([address], { require, network: { lookUp: async () => resolved } })
  expect(judged).toEqual(expected)
})

test('an origin is asked for once in a turn, until the setting changes', { timeout: 60_000 }, async () => {
  const site = await serve({ '/': '<h1>Shop</h1>' })
  const world = await createWorld()
  const ask = () => ({ allow: true })
  const { questions, conversation } = await world.turn([open(site), browser('read'), open(site)], { ask })
  expect(questions).toHaveLength(1)
  const deny = () => (world.configure({ tools: { browser: { autoExecute: 'deny' } } }), browser('read'))
  const next = await world.turn([browser('read'), deny], { ask, in: conversation })
  expect(next.questions).toHaveLength(1)
  expect(next.results[0]).toContain('Shop')
  expect(next.last).toMatch(/^Denied:/)
})

test('Stop ends an action on a stuck page, which can then be closed', { timeout: 60_000 }, async () => {
  const stop = new AbortController()
  const site = await serve({
    '/': `<button onclick="const r = new XMLHttpRequest(); r.open('GET', '/stuck', false); r.send(); for (;;);">Go</button>`,
    get '/stuck'() {
      stop.abort()
      return 'ok'
    },
  })
  const world = await createWorld()
  const { reason, conversation } = await world.turn([open(site), on('Go', 'click')], { signal: stop.signal })
  expect(reason).toBe('stopped')
  expect((await world.turn([browser('close'), open(site)], { in: conversation })).last).toContain('button "Go"')
})

test('what cannot be done is refused with its cause', async () => {
  const world = await createWorld({ 'page.html': 'Local' })
  world.configure({ browser: { program: world.path('no-browser') } })
  const cases = [
    [open(`file://${world.path('page.html')}`), 'http or https'],
    [browser('click'), 'ref'],
    [browser('read'), 'No page is open'],
    [browser('press', { key: 'Control+v' }), 'clipboard'],
    [open(await serve({})), 'browser.program'],
  ]
  const { results } = await world.turn(cases.map(([step]) => step))
  cases.forEach(([, cause], index) => expect(results[index]).toMatch(RegExp(`^Error: .*${cause}`, 's')))
  expect((await world.turn([browser('click', { ref: 'e1' })], { mode: 'ask' })).last).toContain('can only look')
})

test('a profile in use is passed over, and a free one is used again', async () => {
  const { home } = await createWorld()
  const claim = () => programsFor(home).claimFolder('browser')
  const first = claim()
  expect(claim().path).not.toBe(first.path)
  first.release()
  expect(claim().path).toBe(first.path)
})
