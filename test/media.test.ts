import { buffer } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import sharp from 'sharp'
import { expect, onTestFinished, test } from 'vitest'
import { listen, sendJson } from './support/http'
import { findInCatalogue } from '../src/main/models/prices'
import { say } from '../src/shared/i18n'
import { call, createWorld } from './support/world'

const svg = (body, size = 'width="40" height="20"') =>
  Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${body}</svg>`)
const png = (body) => sharp(svg(body)).png().toBuffer()
const LEFT_RED = '<rect width="20" height="20" fill="red"/>'
const PHOTO = `<rect width="40" height="20" fill="blue"/>${LEFT_RED}`
const MASK = '<rect width="40" height="20"/><rect width="20" height="20" fill="white"/>'
const tool = (name, path, output_path, args = {}) => call(name, { path, output_path, ...args })

async function look(world, name) {
  const { data, info } = await sharp(world.bytes(name)).ensureAlpha().raw().toBuffer({ resolveWithObject: true })
  return { size: [info.width, info.height], at: (x, y) => [...data.subarray((y * info.width + x) * 4).subarray(0, 4)] }
}

async function withImageModel(world, type, answer, { price, ...settings } = {}) {
  const requests = []
  const data = answer.toString('base64')
  const server = await listen(async (exchange) => {
    requests.push({ url: exchange.request.url, body: (await buffer(exchange.request)).toString('latin1') })
    const parts = [{ inlineData: { mimeType: 'image/png', data } }]
    const candidates = [{ content: { role: 'model', parts }, finishReason: 'STOP' }]
    sendJson(
      exchange,
      200,
      type === 'google'
        ? { candidates, usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1000 } }
        : { data: [{ b64_json: data }], usage: { input_tokens: 10, output_tokens: 1000 } },
    )
  })
  onTestFinished(server.close)
  const id = type === 'google' ? 'gemini-image' : 'gpt-image-1'
  const providers = {
    test: { baseUrl: world.server.url, models: { model: { price: { input: 0, output: 0 } } } },
    art: { type, baseUrl: `${server.origin}/v1`, models: { [id]: { price } } },
  }
  world.configure({ providers, imageModel: `art/${id}`, ...settings })
  return requests
}

test('orientation, transparency and animation survive, and the extension picks the format', async () => {
  const world = await createWorld({
    'phone.jpg': await sharp(await png(PHOTO))
      .withMetadata({ orientation: 6 })
      .jpeg()
      .toBuffer(),
    'logo.png': await png(LEFT_RED),
    'film.gif': await sharp([await png(PHOTO), await png(MASK)], { join: { animated: true } })
      .gif()
      .toBuffer(),
  })
  await world.turn([
    tool('crop_image', 'phone.jpg', 'low.png', { x: 0, y: 25, width: 20, height: 15 }),
    tool('rotate_image', 'phone.jpg', 'back.png', { angle: -90 }),
    tool('rotate_image', 'phone.jpg', 'tilted.png', { angle: 45 }),
    tool('resize_image', 'logo.png', 'new/logo.WEBP', { height: 10 }),
    tool('resize_image', 'logo.png', 'logo.jpg', { width: 40 }),
    tool('resize_image', 'film.gif', 'film.gif', { width: 20 }),
  ])
  expect((await look(world, 'low.png')).at(10, 10)[2]).toBeGreaterThan(240)
  const back = await look(world, 'back.png')
  expect(back.size).toEqual([40, 20])
  expect(back.at(5, 10)[0]).toBeGreaterThan(240)
  expect((await look(world, 'tilted.png')).at(0, 0)[3]).toBe(0)
  expect(await sharp(world.bytes('new/logo.WEBP')).metadata()).toMatchObject({
    format: 'webp',
    width: 20,
    hasAlpha: true,
  })
  expect(Math.min(...(await look(world, 'logo.jpg')).at(38, 10))).toBeGreaterThan(245)
  expect(await sharp(world.bytes('film.gif')).metadata()).toMatchObject({ pages: 2, width: 20, height: 10 })
})

test('bad input is refused with its cause, and writes nothing', async () => {
  const whole = await png(PHOTO)
  const world = await createWorld({
    'a.png': whole,
    'cut.png': whole.subarray(0, -30),
    'huge.svg': svg('', 'width="20000" height="20000"'),
  })
  const cases = [
    [tool('crop_image', 'cut.png', 'b.png', { x: 0, y: 0, width: 1, height: 1 }), 'damaged'],
    [tool('resize_image', 'huge.svg', 'b.png', { width: 10 }), '100 million pixels'],
    [tool('resize_image', 'a.png', 'b.png', { width: 90000 }), '100 million pixels'],
    [tool('resize_image', 'a.png', 'b.txt', { width: 10 }), 'no image format'],
    [tool('remove_background', 'a.png', 'b.jpg'), 'no transparency'],
    [tool('remove_background', 'a.png', 'b.png'), 'needs an image model'],
    [call('generate_image', { prompt: 'A boat', output_path: 'b.png' }), 'imageModel'],
  ]
  const { results } = await world.turn([cases.map(([step]) => step)])
  expect(results).toEqual(cases.map(([, cause]) => expect.stringMatching(`^Error: .*${cause}`)))
  expect(world.tree()).toEqual(['a.png', 'cut.png', 'huge.svg'])
})

test('an SVG is drawn without the files that it refers to', async () => {
  const world = await createWorld({ 'other.png': await png(PHOTO) })
  const places = ['other.png', world.path('other.png'), pathToFileURL(world.path('other.png'))]
  world.put('a.svg', svg(places.map((href) => `<image href="${href}" width="40" height="20"/>`).join('') + LEFT_RED))
  await world.turn([tool('resize_image', 'a.svg', 'a.png', { width: 40 })])
  const { at } = await look(world, 'a.png')
  expect([at(5, 5)[3], at(30, 5)[3]]).toEqual([255, 0])
})

test('a plain background goes with soft edges and no halo, and what the subject encloses stays', async () => {
  const ring =
    '<rect width="40" height="20" fill="white"/><circle cx="20" cy="10" r="6" fill="white" stroke="red" stroke-width="5"/>'
  const world = await createWorld({ 'a.png': await png(ring) })
  const { results } = await world.turn([
    tool('remove_background', 'a.png', 'b.png'),
    tool('remove_background', 'b.png', 'c.png'),
  ])
  expect(results.map((text) => text.includes('Nothing was removed'))).toEqual([false, true])
  const { at } = await look(world, 'b.png')
  expect([at(0, 0)[3], at(20, 10)]).toEqual([0, [255, 255, 255, 255]])
  const [red, green, , alpha] = at(11, 10)
  expect(red - green).toBeGreaterThan(240)
  expect(Math.abs(alpha - 128)).toBeLessThan(40)
})

test.each([
  ['openai', ['/v1/images/generations', '/v1/images/edits', '/v1/images/edits'], '\x89PNG'],
  ['google', Array(3).fill('/v1/models/gemini-image:generateContent'), 'iVBORw0KGgo'],
])('%s generates, takes references and masks a photograph', async (type, urls, signature) => {
  const world = await createWorld({ 'a.png': await png(PHOTO) })
  const requests = await withImageModel(world, type, await png(MASK))
  const { results } = await world.turn([
    call('generate_image', { prompt: 'A boat', output_path: 'boat.jpg' }),
    call('generate_image', { prompt: 'At night', output_path: 'night.png', reference_images: ['a.png'] }),
    tool('remove_background', 'a.png', 'cut.png'),
  ])
  expect(results).toEqual(Array(3).fill(expect.stringContaining('(40x20)')))
  expect(requests.map(({ url }) => url)).toEqual(urls)
  expect(requests.map(({ body }) => body.includes(signature))).toEqual([false, true, true])
  expect((await sharp(world.bytes('boat.jpg')).metadata()).format).toBe('jpeg')
  const { at } = await look(world, 'cut.png')
  expect([at(5, 5), at(30, 5)[3]]).toEqual([[255, 0, 0, 255], 0])
})

test('nothing reaches the image model without a yes', async () => {
  const world = await createWorld({ 'a.png': await png(PHOTO) })
  const requests = await withImageModel(world, 'openai', await png(MASK))
  const steps = [
    call('generate_image', { prompt: 'A boat', output_path: 'b.png' }),
    tool('remove_background', 'a.png', 'b.png'),
  ]
  const { results } = await world.turn(steps, { yes: false })
  expect(results).toEqual(Array(2).fill(expect.stringMatching(/^Denied:/)))
  expect(requests).toEqual([])
})

const draw = (name) => call('generate_image', { prompt: name, output_path: `${name}.png` })

test.each(['openai', 'google'])('images from %s count in the cost, and none is made past the limit', async (type) => {
  const world = await createWorld()
  const price = { input: 0, output: 40 }
  const requests = await withImageModel(world, type, await png(PHOTO), { price, maxCost: 0.05 })
  const { usage, reason, last } = await world.turn([[draw('a'), draw('b'), draw('c')]])
  expect([requests.length, usage.costUsd, reason]).toEqual([2, 0.08, 'max_cost'])
  expect(last).toContain('spending limit')
})

test('an image model without a price is named when there is a limit', async () => {
  const world = await createWorld()
  await withImageModel(world, 'openai', await png(PHOTO), { maxCost: 1 })
  const { entries } = await world.turn([draw('a')])
  expect(say(entries.find(({ type }) => type === 'notice').text)).toContain('price of art/gpt-image-1')
})

test("the bundled catalogue prices an image's tokens above those of text", async () => {
  const entry = await findInCatalogue('https://api.openai.com/v1', 'gpt-image-1.5')
  const usage = { inputTokens: 0, outputTokens: 1000 }
  expect(entry.costOf({ usage, imageTokens: { input: 0, output: 1000 } })).toBeGreaterThan(entry.costOf({ usage }))
})
