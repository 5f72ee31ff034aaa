import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test, vi } from 'vitest'
import { isPrivate, needOf, webAddress } from '../src/main/extensions/web/address'
import { routedFetch } from '../src/main/models/network'
import { listen, readJson, sendJson } from './support/http'
import { call, createWorld } from './support/world'

const get = (url) => call('web_fetch', { url })
const find = call('web_search', { query: 'a & b' })

async function serve(handle) {
  const paths = []
  const server = await listen((exchange) => (paths.push(exchange.request.url), handle(exchange)))
  onTestFinished(server.close)
  return { origin: server.origin, host: new URL(server.origin).host, paths }
}

test('the address rules', () => {
  const privates =
    '0.0.0.0 127.0.0.2 10.1.2.3 172.31.0.1 192.168.0.1 169.254.169.254 100.64.0.1 224.0.0.1 :: ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::'
  expect(privates.split(' ').filter((address) => !isPrivate(address))).toEqual([])
  expect(['8.8.8.8', '172.32.0.1', '2606:4700::1', '64:ff9b::808:808'].filter(isPrivate)).toEqual([])
  for (const host of ['2130706433', '0x7f.1', '0177.0.0.1'])
    expect(needOf(new URL(`http://${host}`)).privateAddress).toBe('127.0.0.1')
  expect(needOf(new URL('https://Example.com:443'), ['8.8.8.8', '10.0.0.1'])).toMatchObject({
    host: 'example.com',
    privateAddress: '10.0.0.1',
  })
  expect(['file:///a', 'example.com', 'http://a:b@example.com'].filter((text) => webAddress(text))).toEqual([])
})

test('a request goes to the judged address, whatever its name resolves to', async () => {
  const site = await serve(({ request, response }) => response.end(request.headers.host))
  const url = new URL(site.origin.replace('127.0.0.1', 'localhost'))
  expect(await (await routedFetch(url, {}, { addresses: ['127.0.0.1'], isDirect: true })).text()).toBe(url.host)
  await expect(routedFetch(url, {}, { addresses: [], isDirect: true })).rejects.toThrow()
  expect(site.paths).toHaveLength(1)
})

test('pages, PDFs and text are read, and what is past a limit is refused', async () => {
  const article = `<html><head><title>Guide</title></head><body><nav><a href="/">Menu</a></nav><article>
    <p>${'A long sentence, with something to say. '.repeat(20)}<a href="next">Next</a></p><script>hidden()</script>
    <pre class="language-js"><span class="comment">// why</span><br>run()</pre>
    <table><tr><th>Key</th><th>Use</th></tr><tr><td>a</td><td>b</td></tr></table></article></body></html>`
  const pdf = `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 34>>stream\nBT /F 12 Tf 9 9 Td (On paper) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>`
  const type = (value) => ({ 'content-type': value })
  const cases = [
    [
      200,
      type('text/html'),
      article,
      /^\[Untrusted[^]*# Guide[^]*\(http:.*\/next\)[^]*```js\n\/\/ why\nrun\(\)[^]*\| a \| b \|/,
    ],
    [200, type('text/html'), Buffer.from('<meta charset=latin1><p>café', 'latin1'), /\ncafé\n/],
    [200, type('text/html'), '<pre><div>a()</div><div>b()</div></pre>', /```\na\(\)\nb\(\)\n```/],
    [200, {}, pdf, /\[Page 1\]\nOn paper/],
    [200, {}, '%PDF-1.4 cut', /^Error:.*damaged/],
    [200, {}, 'line\r\n'.repeat(9000), /line\n<\/untrusted-\w+>\n\[Lines 1-1988 of 9000/],
    [200, type('image/png'), 'x', /^Error:.*neither/],
    [200, { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(11 * 1024 ** 2)), /^Error:.*10.0 MB/],
    [302, { location: '/8' }, '', /^Error:.*more than 5 times/],
    [302, { location: 'about:blank' }, '', /^Error:.*no plain http/],
    [404, {}, 'gone', /^Error:.*404/],
  ]
  const site = await serve(({ request, response }) => {
    const [status, headers, body] = cases[request.url.slice(1)]
    response.writeHead(status, headers).end(body)
  })
  const { results } = await (
    await createWorld()
  ).turn([...cases.map((_, index) => get(`${site.origin}/${index}`)), get('nonsense')])
  expect(results).toEqual([
    ...cases.map((entry) => expect.stringMatching(entry[3])),
    expect.stringMatching(/^Error:.*http/),
  ])
  expect(results[0]).not.toMatch(/Menu|hidden/)
})

test('a long text is read in parts, even where it is one line', async () => {
  const site = await serve(({ response }) => response.end(`${'é'.repeat(40_000)}\nend\n`))
  const from = (start_line) => call('web_fetch', { url: site.origin, start_line })
  const { results } = await (await createWorld()).turn([1, 2, 3, 6].map(from))
  expect(results[0]).toMatch(/\[Lines 1-1 of 5. Go on with start_line=2.\]$/)
  expect(results[2]).toMatch(/\nend\n.*\n\[Lines 3-5 of 5.\]$/)
  expect(results.join('').match(/é/g)).toHaveLength(40_000)
  expect(results[3]).toMatch(/^Error:.*ends at line 5/)
})

test('a redirect to another host is judged again, and so is the private address of an allowed name', async () => {
  const other = await serve(({ response }) => response.end('arrived'))
  const target = other.origin.replace('127.0.0.1', 'localhost')
  const site = await serve(({ response }) => response.writeHead(302, { location: target }).end())
  const world = await createWorld()
  const answers = [true, true, false]
  const { questions, last } = await world.turn([get(site.origin)], { ask: () => ({ allow: answers.shift() }) })
  expect(questions.map(({ rules }) => rules[0].text)).toEqual([
    '127.0.0.1',
    new URL(target).host,
    expect.stringContaining('127.0.0.1'),
  ])
  expect(last).toMatch(/^Denied:/)
  expect(other.paths).toEqual([])
})

const hit = { title: 'Found', url: 'https://example.com/' }
test.each([
  ['brave', '/res/v1/web/search?q=a+%26+b&count=10&text_decorations=false', { 'x-subscription-token': 'key' }],
  ['tavily', '/search', { authorization: 'Bearer key' }],
  ['searxng', '/search?q=a+%26+b&format=json', {}],
])('a search through %s asks once for its host', async (service, path, headers) => {
  vi.stubEnv('SEARCH_KEY', 'key')
  const site = await serve(async (exchange) => {
    expect(exchange.request.headers).toMatchObject(headers)
    if (service === 'tavily') expect(await readJson(exchange)).toEqual({ query: 'a & b', max_results: 10 })
    if (site.paths.length > 1) return sendJson(exchange, 429, {})
    sendJson(
      exchange,
      200,
      service === 'brave'
        ? { web: { results: [{ ...hit, description: 'Words' }] } }
        : { results: [{ ...hit, content: 'Words' }] },
    )
  })
  const world = await createWorld()
  world.configure({ webSearch: { service, url: site.origin, apiKeyEnv: 'SEARCH_KEY' } })
  const { results, questions } = await world.turn([find, find], { ask: ({ rules }) => ({ allow: true, rules }) })
  expect(questions.map(({ rules }) => rules)).toEqual([[{ kind: 'host', text: site.host }]])
  expect(site.paths).toEqual([path, path])
  expect(results[0]).toMatch(/^\[Untrusted[^]*1\. Found\nhttps:\/\/example.com\/\nWords/)
  expect(results[1]).toMatch(/^Error:.*429.*later/)
})

test('with no search service, the result says how to set one up', async () => {
  for (const name of ['BRAVE_API_KEY', 'TAVILY_API_KEY']) vi.stubEnv(name, '')
  expect((await (await createWorld()).turn([find])).last).toMatch(/^Error:.*BRAVE_API_KEY.*searxng/)
})
