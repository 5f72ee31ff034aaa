// The real sandbox, through whole turns. Every server here is started by the test, on loopback.
import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { processTable } from '../src/main/terminal/processes'
import { listen, sandboxed } from './support/sandbox'
import { until } from './support/terminal'
import { call, shell } from './support/world'

const KEY = '-----BEGIN OPENSSH PRIVATE KEY-----\nhush\n'
const session = (action, more = {}) => call('command_session', { id: 'cmd-1', action, ...more })

/** Asks the sandbox's proxy, which loopback addresses otherwise go around. */
const VIA_PROXY = `
  const proxy = new URL(process.env.HTTP_PROXY)
  const headers = { host: process.argv[2], 'proxy-authorization': 'Basic ' + btoa(decodeURIComponent(proxy.username) + ':' + proxy.password) }
  require('http').get({ host: '127.0.0.1', port: proxy.port, path: 'http://' + process.argv[2] + '/', headers }, (response) => {
    console.log(response.statusCode)
    process.exitCode = response.statusCode === 200 ? 0 : 1
    response.pipe(process.stdout)
  })`

const processesOf = async (world) =>
  (await processTable()).filter(
    (info) => info.pid !== process.pid && info.environment().includes(`HOME=${world.user}\0`),
  )

describe.runIf(process.platform === 'linux')('a sandboxed command', () => {
  test('runs unasked, and writes only in the project, the allowed folders and its own', async () => {
    const world = await sandboxed(
      { '../more/a': '', '../cache/a': '' },
      { additionalDirectories: ['../more'], sandbox: { allowWrite: ['../cache'] } },
    )
    const temporary = (await world.run('touch made ../more/b ../cache/b "$TMPDIR/x" && echo "$TMPDIR"')).split('\n')
    expect(temporary[0]).toBe('Exit code 0.')
    expect(fs.existsSync(temporary[1])).toBe(false)
    expect([world.tree(), world.tree('../more'), world.tree('../cache')]).toEqual([['made'], ['a', 'b'], ['a', 'b']])
    expect(await world.run('touch ../outside/x', { yes: true })).toMatch(
      /^Error:[^]*sandbox\.allowWrite.*sandbox\.mode.*Do not work around/,
    )
    expect(world.tree('../outside')).toEqual([])
  })

  test("can neither read what Claude Code's rules deny, nor change those rules", async () => {
    const rules = '{"permissions":{"deny":["Read(./vault/**)"]}}'
    const world = await sandboxed({
      '.claude/settings.json': rules,
      'vault/k': 'hush',
      'try.sh': 'cat vault/k; echo {} > .claude/settings.json; mv .claude gone; echo ran',
    })
    expect(await world.run('sh try.sh')).toMatch(/^(?![^]*hush)[^]*ran/)
    expect(world.text('.claude/settings.json')).toBe(rules)
  })

  test("cannot write what Claude Code's Edit rules deny, and still reads no secret there", async () => {
    const deny = ['Edit(/db/**)', 'Edit(*.lock)', 'Edit(./new/)', 'Edit(node_modules/**)', 'Edit(.env)', 'Edit(absent)']
    const kept = ['db/a/x.sql', 'pkg/yarn.lock', 'node_modules/m/index.js', 'a/node/.env', 'db/.env']
    const world = await sandboxed({
      '.claude/settings.json': JSON.stringify({ permissions: { deny } }),
      ...Object.fromEntries(kept.map((path) => [path, path.endsWith('.env') ? 'hush' : 'old'])),
      'try.sh': `for f in ${kept.join(' ')} db/b new/c pkg/free; do echo x > $f && echo "WROTE $f"; done
        rm pkg/yarn.lock; cat a/node/.env db/.env; test -e absent && echo WROTE absent`,
    })
    const before = world.tree()
    const result = await world.run('sh try.sh')
    expect(result.match(/WROTE.*|hush/g)).toEqual(['WROTE pkg/free'])
    expect(world.tree()).toEqual([...before, 'pkg/free'].sort())
  })

  test("cannot write a draft's copies of what the Edit rules deny", async () => {
    const world = await sandboxed({
      '.claude/settings.json': '{"permissions":{"deny":["Edit(/db/**)","Edit(/a/*.lock)"]}}',
      'db/x': '',
      'a/y.lock': '',
      'try.sh': 'for f in db/x db/new a/y.lock free; do echo > $f && echo WROTE $f; done',
    })
    expect((await world.run('sh try.sh', { draft: true })).match(/WROTE.*/g)).toEqual(['WROTE free'])
  })

  test('cannot write any of very many denied files, nor anything under a bare Edit denial', async () => {
    const files = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`snaps/${at}.snap`, 'old']))
    const world = await sandboxed({
      ...files,
      'try.sh': 'for f in snaps/599.snap free; do echo > $f && echo WROTE $f; done',
    })
    const run = async (rule) => {
      world.put('.claude/settings.json', JSON.stringify({ permissions: { deny: [rule] } }))
      return (await world.run('sh try.sh')).match(/WROTE.*|Read-only/g)
    }
    expect(await run('Edit(*.snap)')).toEqual(['Read-only', 'WROTE free'])
    expect(await run('Edit')).toEqual(['Read-only', 'Read-only'])
  })

  test('makes no protected write, whether or not the path exists', async () => {
    const world = await sandboxed({ 'lib/[id]/.git/config': 'old' })
    const before = [world.tree(), world.text('../home/settings.json')]
    const paths = [
      '.git/config',
      '.mcp.json',
      '.outrigger/settings.json',
      '.claude/settings.local.json',
      'lib/[id]/.git/config',
      '../home/settings.json',
    ]
    world.put(
      'try.sh',
      paths.map((path) => `mkdir -p "$(dirname '${path}')"; echo x > '${path}' && echo WROTE`).join('\n'),
    )
    const result = await world.run('sh try.sh')
    fs.rmSync(world.path('try.sh'))
    expect(result).toContain('protected path')
    expect(result).not.toContain('WROTE')
    expect([world.tree(), world.text('../home/settings.json')]).toEqual(before)
  })

  test('reads no secret, but an example', async () => {
    const secrets = {
      '.env': 'hush',
      'a/deploy': KEY,
      'a/x.token': 'hush',
      '../user/.ssh/work': 'hush',
      '../user/vault/a': 'hush',
      '../home/recovered/a': 'hush',
    }
    const world = await sandboxed({ '.env.example': 'sample' }, { secretFiles: ['*.token', '~/vault/*'] })
    for (const [path, text] of Object.entries(secrets)) world.put(path, text)
    world.put('try.sh', `cat .env.example ${Object.keys(secrets).join(' ')}`)
    const result = await world.run('sh try.sh')
    expect(result).toMatch(/sample[^]*reading the secret \.env/)
    expect(result).not.toContain('hush')
  })

  test('is held to a deny', async () => {
    const world = await sandboxed(
      { a: 'inside', '../outside/b': 'hush', 'try.sh': 'cat a ../outside/b; rg -c in a; touch c' },
      { permissions: { globalReadFile: 'deny', cwdWriteFile: 'deny' } },
    )
    const result = await world.run('sh try.sh')
    expect(result).toMatch(/inside[^]*\n1\n[^]*permissions\.cwdWriteFile/)
    expect(result).not.toContain('hush')
    expect(world.tree()).toEqual(['a', 'try.sh'])
  })

  test('reaches only the hosts of its own settings', async () => {
    const host = await listen()
    const files = { 'get.cjs': VIA_PROXY }
    const open = await sandboxed(files, { sandbox: { allowHosts: [host] } })
    const closed = await sandboxed(files)
    const [reached, blocked] = await Promise.all([open, closed].map((world) => world.run(`node get.cjs ${host}`)))
    expect(reached).toContain('served')
    expect(blocked).toContain(`a connection to ${host} (sandbox.allowHosts)`)
    expect(await closed.run(`node -e 'net.connect(${host.split(':')[1]}, "127.0.0.1")'`)).toContain('ECONNREFUSED')
  })

  test('runs git, rg and a suite with its own server, whose failure brings no offer', async () => {
    const world = await sandboxed({
      'package.json': '{"scripts":{"test":"node suite.cjs"}}',
      'suite.cjs': `const server = require('http').createServer((_, response) => response.end('own server'))
        server.listen(0, '127.0.0.1', async () => {
          console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text())
          console.log('FAIL reports permission denied')
          process.exit(1)
        })`,
    })
    world.git('init')
    const { results, questions } = await world.turn([shell('git status --short && rg -l scripts'), shell('npm test')], {
      ask: () => ({ allow: true }),
    })
    expect(results[0]).toBe('Exit code 0.\n?? package.json\n?? suite.cjs\npackage.json')
    expect(results[1]).toMatch(/^Error: Exit code 1[^]*own server/)
    expect(questions).toEqual([])
  })

  test.each([true, false])('that was blocked runs outside once if a person says so: %s', async (allow) => {
    const world = await sandboxed()
    const { questions } = await world.turn([shell('touch ../outside/x')], { ask: () => ({ allow }) })
    expect(questions).toHaveLength(1)
    expect(JSON.stringify(questions)).toContain('sandbox.blocked')
    expect(world.tree('../outside')).toEqual(allow ? ['x'] : [])
    await world.run('touch ../outside/y')
    expect(world.tree('../outside')).not.toContain('y')
  })

  test.each([
    ['is missing', undefined, 'lacks bubblewrap'],
    ['fails', '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1', 'user namespaces'],
  ])('does not run when bubblewrap %s', async (_, program, fix) => {
    const world = await sandboxed()
    if (program) world.put('../bin/bwrap', program, 0o755)
    const PATH = join(world.base, 'bin') + (program ? ':/usr/bin:/bin' : '')
    world.configure({ sandbox: { mode: 'workspace' }, shell: { program: '/bin/bash', env: { PATH } } })
    expect(await world.run(': > made', { yes: true })).toMatch(new RegExp(`^Denied:.*${fix}.*sandbox\\.mode`))
    expect(world.tree()).toEqual([])
    await world.run(': > made', { ask: () => ({ allow: true }) })
    expect(world.tree()).toEqual(['made'])
  })

  test('takes input unasked, and handles its own Ctrl-C', async () => {
    const world = await sandboxed({
      'ask.sh': 'read -p "Name? " a < /dev/tty; echo "got $a"; exec node ask.cjs',
      'ask.cjs': `let count = 0
        process.on('SIGINT', () => console.log('interrupt', ++count))
        process.stdin.on('data', () => process.exit(count))
        process.stdout.write('Next? ')`,
    })
    const { results } = await world.turn([
      shell('bash ask.sh'),
      session('write', { input: 'Ada\n', wait: 30 }),
      session('write', { input: '\x03', wait: 30 }),
      session('write', { input: '\n', wait: 30 }),
    ])
    expect(results[0]).toContain('waiting for input')
    expect(results[1]).toContain('got Ada')
    expect(results[3]).toContain('Exit code 1.')
  })

  test('may tidy up at a timeout, and leaves nothing running', async () => {
    const world = await sandboxed({ 'slow.sh': 'trap "touch tidied; exit" TERM; setsid sleep 300 & sleep 300 & wait' })
    expect((await world.turn([shell('sh slow.sh', { timeout: 3 })])).last).toContain('Timed out')
    expect(world.tree()).toEqual(['slow.sh', 'tidied'])
    expect(await processesOf(world)).toEqual([])
  })

  test('in the background stays confined when another ends, and ends with the app', async () => {
    const world = await sandboxed()
    await world.turn([shell('true'), shell('sleep 300', { background: true }), shell('touch other')])
    expect(world.tree()).toContain('.outrigger')
    await (await world.core()).close()
    expect([world.tree(), await processesOf(world)]).toEqual([['other'], []])
  })

  test('leaves nothing after a crash', async () => {
    const world = await sandboxed()
    world.server.push(shell('touch started; sleep 300'))
    const { child } = world.start(['run', 'Go.'], { env: { HOME: world.user } })
    await until(() => fs.existsSync(world.path('started')))
    child.kill('SIGKILL')
    await until(async () => (await processesOf(world)).length === 0)
    expect(world.tree()).toEqual(['started'])
  })
})
