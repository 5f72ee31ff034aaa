import { expect, onTestFinished, test } from 'vitest'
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

async function serve(pages) {
  const server = await listen(({ request, response }) => {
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

test('a redirect, a frame and a popup show nothing of a refused origin', { timeout: 60_000 }, async () => {
  const other = await serve({ '/': '<h1>Classified</h1><script>console.error("Classified")</script>' })
  const site = await serve({
    '/': `<a href=${other} target=_blank>Away</a>`,
    '/frame': `<iframe src=${other}></iframe>`,
    '/redirect': { status: 302, headers: { location: other } },
  })
  const world = await createWorld()
  const steps = [open(`${site}/redirect`), browser('console'), open(`${site}/frame`), browser('screenshot')]
  const { results, questions } = await world.turn([...steps, open(site), on('Away', 'click')], {
    ask: ({ subject }) => ({ allow: subject.text.startsWith(site) }),
  })
  expect(results.map((text) => text.startsWith('Denied:'))).toEqual([true, true, true, true, false, true])
  expect(results.join()).not.toContain('Classified')
  expect(questions.at(-1).rules).toEqual([{ kind: 'host', text: other }])
  expect((await world.turn([open(`${site}/frame`)])).last).toContain('Classified')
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
