// The link between the service and the extension's own client, over the real socket. `npm run test:editor` adds VS Code.
import { once } from 'node:events'
import fs from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createClient } from '../editors/vscode/src/client'
import { createService } from '../src/main/service'
import { addressFile, connectPeer, PROTOCOL_VERSION } from '../src/main/service/link/protocol'
import { sandboxed } from './support/sandbox'
import { call, createWorld, read } from './support/world'

const waitFor = (find) => vi.waitUntil(find, { timeout: 20_000, interval: 10 })
const onUnix = test.skipIf(process.platform === 'win32')

async function startApp(world, home = world.home) {
  const pushes = []
  const host = { push: (push) => pushes.push(push), notify: vi.fn(), raise: vi.fn() }
  const service = createService(home, join(world.base, 'place.json'), host)
  let closed
  const close = () => (closed ??= service.close())
  onTestFinished(close)
  service.launch({ folder: world.root })
  const request = async (channel, input) => (await service.request(channel, input)).value
  await request('window.ready')
  await waitFor(() => fs.existsSync(addressFile(home)))
  const project = () => service.state().project()
  return {
    host,
    pushes,
    request,
    close,
    project,
    address: JSON.parse(fs.readFileSync(addressFile(home), 'utf8')),
    context: () => request('editor.context', { projectId: project().id }),
  }
}

function startEditor(home) {
  const states = []
  const methods = { status: vi.fn(), open: vi.fn(), unsavedText: vi.fn() }
  const client = createClient({ home: () => home, methods, onChange: (state) => states.push(state), retryMs: 20 })
  onTestFinished(client.dispose)
  async function report(folder, active, unsavedPaths = []) {
    await (await waitFor(client.app)).report({ folders: [folder], unsavedPaths, isFocused: true, active })
  }
  return { ...client, methods, states, report }
}

const selection = (path, text = 'chosen') => ({ path, openedAs: path, startLine: 2, endLine: 3, text, isCut: false })

test('an editor finds an app that starts later, and finds it again after a restart', async () => {
  const world = await createWorld({ 'a.ts': '' })
  const editor = startEditor(world.home)
  for (let start = 0; start < 2; start++) {
    const app = await startApp(world)
    await editor.report(world.root, selection(join(world.root, 'a.ts')))
    expect(await app.context()).toEqual({ kind: 'text', name: 'a.ts:2-3', text: 'chosen' })
    await app.close()
    await waitFor(() => !editor.app())
    expect(fs.existsSync(addressFile(world.home))).toBe(false)
  }
  expect(editor.states).toEqual(['linked', 'offline', 'linked', 'offline'])
})

onUnix.each(['short', 'long'.repeat(30)])('the socket is private in a home called %s', async (name) => {
  const world = await createWorld()
  const home = join(world.base, name)
  const app = await startApp(world, home)
  for (const path of [app.address.socket, dirname(app.address.socket), addressFile(home)])
    expect(fs.statSync(path).mode & 0o077, path).toBe(0)
  await startEditor(home).report(world.root)
  await app.close()
  expect(fs.existsSync(app.address.socket)).toBe(false)
})

test.each([
  ['a wrong token', JSON.stringify({ t: 'q', i: '1', m: 'hello', a: ['guess', PROTOCOL_VERSION] })],
  ['a call before the greeting', JSON.stringify({ t: 'q', i: '1', m: 'raise', a: [] })],
  ['text that is no message', 'GET / HTTP/1.1'],
  ['null', 'null'],
])('%s ends the connection', async (_name, line) => {
  const app = await startApp(await createWorld())
  const socket = connect(app.address.socket).on('error', () => {})
  const heard = []
  socket.on('data', (chunk) => heard.push(chunk)).write(`${line}\n`)
  await once(socket, 'close')
  expect(heard).toEqual([])
  expect(app.host.raise).not.toHaveBeenCalled()
})

test('the editor gives nothing to a program that has taken the place of a crashed app', async () => {
  const world = await createWorld()
  const app = await startApp(world)
  await app.close()
  const { promise: asked, resolve } = Promise.withResolvers()
  const server = createServer((socket) => {
    const peer = connectPeer(socket, { hello: () => 'guess' })
    resolve(peer.unsavedText('/a').catch(() => 'refused'))
  })
  onTestFinished(() => void server.close())
  const socket = process.platform === 'win32' ? app.address.socket : join(world.base, 's')
  await once(server.listen(socket), 'listening')
  fs.writeFileSync(addressFile(world.home), JSON.stringify({ ...app.address, socket }))
  const editor = startEditor(world.home)
  expect(await asked).toBe('refused')
  expect(editor.methods.unsavedText).not.toHaveBeenCalled()
  expect(editor.states).toEqual([])
})

onUnix('an attached file has its unsaved text, which its path alone does not give', async () => {
  const world = await createWorld({ 'a.ts': 'saved\n', 'b.ts': 'saved\n' })
  fs.symlinkSync('a.ts', join(world.root, 'link.ts'))
  const app = await startApp(world)
  const editor = startEditor(world.home)
  editor.methods.unsavedText.mockReturnValue('typed\n')
  await editor.report(world.root, undefined, [join(world.root, 'a.ts')])
  const attach = (name, text = 'saved\n') =>
    app.request('composer.decode', {
      projectId: app.project().id,
      path: join(world.root, name),
      bytes: Buffer.from(text),
    })
  expect(await Promise.all([attach('a.ts'), attach('link.ts'), attach('b.ts'), attach('a.ts', 'a guess')])).toEqual([
    'typed\n',
    'typed\n',
    'saved\n',
    'a guess',
  ])
})

test('no secret becomes a chip or an attachment', async () => {
  const world = await createWorld({ '.env': 'TOKEN=1', 'a.ts': '' })
  const at = (path) => join(world.root, path)
  const app = await startApp(world)
  const editor = startEditor(world.home)
  for (const secret of [
    selection(at('.env')),
    { ...selection(at('a.ts')), openedAs: at('.env') },
    selection(at('a.ts'), '-----BEGIN OPENSSH PRIVATE KEY-----'),
    { ...selection(at('new.pem')), unsavedStart: `-----BEGIN PRIVATE KEY-----\n${'A'.repeat(64)}\n` },
    selection(addressFile(world.home)),
  ]) {
    await editor.report(world.root, secret)
    expect(await app.context()).toBeUndefined()
    expect(await editor.app().attach(secret, null)).toBe(false)
  }
  expect(app.pushes.filter(({ type }) => type === 'attach')).toEqual([])
})

test('each window hears of its own project, opens its files, and attaches to it', async () => {
  const world = await createWorld({ 'a.ts': '' })
  const other = join(world.base, 'other')
  fs.mkdirSync(join(other, '.git'), { recursive: true })
  const app = await startApp(world)
  const mine = startEditor(world.home)
  const theirs = startEditor(world.home)
  await mine.report(world.root, selection(join(world.root, 'a.ts')))
  await theirs.report(other, selection(join(other, 'b.ts')))
  expect(await app.context()).toMatchObject({ name: 'a.ts:2-3' })
  await app.request('editor.open', { path: 'a.ts', line: 7 })
  expect(mine.methods.open.mock.calls).toEqual([[join(world.root, 'a.ts'), 7]])

  world.server.push(call('ask_user', { question: 'Which?' }))
  const { conversationId } = await app.request('turn.start', { projectId: app.project().id, message: { text: 'Go' } })
  await waitFor(() => mine.methods.status.mock.lastCall[0] === 'waiting')

  await theirs.app().attach(selection(join(other, 'b.ts')), null)
  expect(app.project().root).toBe(other)
  expect(app.pushes.findLast(({ type }) => type === 'attach').attachment.name).toBe('b.ts:2-3')
  await mine.app().raise()
  expect(app.pushes.findLast(({ type }) => type === 'view').transcript).toMatchObject({ conversationId })

  await app.request('turn.stop', { conversationId })
  await waitFor(() => mine.methods.status.mock.lastCall[0] === 'idle')
  expect(theirs.methods.status.mock.calls).toEqual([['idle']])
})

test("a window that has a draft open belongs to the draft's project", async () => {
  const world = await createWorld({ 'a.ts': '', '.env': 'TOKEN=1' })
  const app = await startApp(world)
  world.server.push(read('a.ts'))
  await app.request('turn.start', { projectId: app.project().id, message: { text: 'Go' }, draft: true })
  await waitFor(() => app.host.notify.mock.calls.length > 0)
  const [{ path }] = await app.request('draft.measure')
  const editor = startEditor(world.home)
  await editor.report(path, selection(join(path, 'a.ts')))
  expect(await app.context()).toMatchObject({ name: 'a.ts:2-3' })
  expect(await editor.app().attach(selection(join(path, 'a.ts')), null)).toBe(true)
  expect(await editor.app().attach(selection(join(path, '.env')), null)).toBe(false)
  expect(app.project().root).toBe(world.root)
})

test.runIf(process.platform === 'linux')('tools and sandboxed commands get neither token nor socket', async () => {
  const world = await sandboxed({
    'connect.cjs': `require('net').connect(process.argv[2], () => process.exit(0)).on('error', (error) => console.log(error.code))`,
  })
  const { address } = await startApp(world)
  const file = addressFile(world.home)
  expect((await world.turn([read(file)])).last).toMatch(/^Denied:/)
  expect(await world.run(`cat < ${file}`)).not.toContain(address.editorToken)
  expect(await world.run(`${process.execPath} connect.cjs ${address.socket}`)).toMatch(/EPERM|EACCES|ENOENT|^Denied:/)
})
