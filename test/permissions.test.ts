import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { say } from '@shared/i18n'
import { call, createWorld, edit, read, search, shell, write } from './support/world'

const remove = (path) => call('remove_file', { path })
const move = (from, to) => call('move_path', { from, to })
const KEYS = ['cwd', 'global'].flatMap((place) =>
  ['ReadFile', 'WriteFile', 'RemoveFile', 'RemoveDir'].map((what) => place + what),
)
const everything = (verdict) => Object.fromEntries(KEYS.map((key) => [key, verdict]))

/** Whether each step got through with nobody there to ask. */
async function passes(world, settings, steps, options = { yes: false }) {
  world.configure(settings)
  return (await world.turn(steps, options)).results.map((text) => !text.startsWith('Denied:'))
}

describe('files', () => {
  test.each(KEYS)('%s allows its own call and no other', async (key) => {
    const world = await createWorld({ a: 'a', b: 'b', '../outside/a': 'a', '../outside/b': 'b' })
    const steps = ['.', '../outside'].flatMap((folder) => {
      fs.mkdirSync(world.path(`${folder}/d`))
      return [
        read(`${folder}/a`),
        write(`${folder}/new`, 'x'),
        remove(`${folder}/b`),
        call('remove_dir', { path: `${folder}/d` }),
      ]
    })
    expect(await passes(world, { permissions: { ...everything('ask'), [key]: true } }, steps)).toEqual(
      KEYS.map((other) => other === key),
    )
  })

  test('an edit is also a read, and a move is a read, a removal and a write', async () => {
    const world = await createWorld({ a: 'a' })
    for (const key of ['cwdReadFile', 'cwdWriteFile', 'cwdRemoveFile']) {
      const permissions = { ...everything('allow'), [key]: 'ask' }
      expect(await passes(world, { permissions }, [move('a', 'b'), edit('a', 'a', 'aa')])).toEqual([
        false,
        key === 'cwdRemoveFile',
      ])
    }
  })

  test('a tool’s own setting replaces allow and ask, never deny', async () => {
    const world = await createWorld({ a: 'a', '../outside/a': 'a' })
    const tools = {
      read_file: { autoExecute: false, outsideWorkspace: 'allow' },
      write_file: { autoExecute: true, outsideWorkspace: 'allow' },
      find_files: { enabled: false },
    }
    const steps = [
      read('a'),
      read('../outside/a'),
      write('b', 'b'),
      write('../outside/b', 'b'),
      call('glob', { pattern: '*' }),
    ]
    expect(await passes(world, { tools, permissions: { globalWriteFile: 'deny' } }, steps)).toEqual([
      false,
      true,
      true,
      false,
      false,
    ])
    expect(world.server.requests[0].tools.map((tool) => tool.function.name)).not.toContain('find_files')
  })

  test.skipIf(process.platform === 'win32')(
    'real paths decide, and a removed link is judged where it lies',
    async () => {
      const world = await createWorld({ '../outside/a': 'a', '../extra/a': 'a' })
      fs.symlinkSync('../outside', world.path('link'))
      fs.symlinkSync('../outside/new', world.path('dangling'))
      const settings = { permissions: { cwdWriteFile: true, cwdRemoveFile: true }, additionalDirectories: ['../extra'] }
      const steps = [
        read('link/a'),
        write('dangling', 'x'),
        write('link/../beside', 'x'),
        remove('link/a'),
        write('../extra/b', 'b'),
        remove('link'),
      ]
      expect(await passes(world, settings, steps)).toEqual([false, false, false, false, true, true])
    },
  )

  test('secrets ask, whichever tool would read them, and searches leave them out', async () => {
    const secrets = ['.env', 'app/.ENV.local', 'id_ed25519', 'tls/server.key', 'deploy', 'config/a.local.json']
    const open = ['.env.example', '.env.test', 'id_ed25519.pub', 'py/.env/a.py']
    const world = await createWorld(Object.fromEntries([...secrets, ...open].map((name) => [name, 'token\n'])))
    world.put('deploy', '-----BEGIN OPENSSH PRIVATE KEY-----\ntoken\n')
    world.git('init')
    world.git('add', '.env.test')
    const settings = {
      permissions: everything('allow'),
      tools: { read_file: { autoExecute: true } },
      secretFiles: ['config/*.local.json'],
    }
    const others = [
      read(join(world.home, 'outrigger.db')),
      move('.env', 'plain'),
      move('tls', 'x'),
      edit('.env', 'absent', 'x'),
      search('token', { path: '.env' }),
    ]
    const steps = [...[...open, ...secrets].map((name) => read(name)), ...others]
    expect(await passes(world, settings, steps)).toEqual(steps.map((_, index) => index < open.length))

    const { results } = await world.turn([search('token'), search('token', { replace: 'x' })])
    expect(results[0].match(/: token/g)).toHaveLength(open.length)
    expect(results[0]).toContain('secret or denied files')
    const notes = async (query) => (await world.turn([search(query, { glob: '.env' })])).last.replace(query, '')
    expect(await notes('tok')).toBe(await notes('kot'))
    expect(world.text('.env')).toBe('token\n')
  })

  test('only a person allows a protected write', async () => {
    const world = await createWorld({ '.git/config': '', 'ext/a.ts': '' })
    const paths = [
      '.git/hooks/x',
      'sub/.GIT/config',
      'sub/.git',
      '.Mcp.json',
      '.outrigger/Settings.json',
      join(world.home, 'extensions/a.ts'),
      join(world.home, 'keys.json'),
    ]
    const steps = [
      ...paths.map((path) => write(path, '{}')),
      remove('.git/config'),
      move('ext', '.outrigger/extensions'),
      shell('echo x > .git/config'),
    ]
    expect(
      await passes(world, { permissions: everything('allow') }, [...steps, write('.gitignore', '')], { yes: true }),
    ).toEqual([...steps.map(() => false), true])
    const { questions } = await world.turn([write('.mcp.json', '{}')], { yes: true, ask: () => ({ allow: true }) })
    expect([questions[0].reasons.map(say), world.text('.mcp.json')]).toEqual([
      [expect.stringContaining('protected')],
      '{}',
    ])
  })

  test('the settings of the moment decide, even those saved during a review', async () => {
    const world = await createWorld()
    const ask = () => (world.configure({ permissions: { cwdWriteFile: 'deny' } }), { allow: true })
    await world.turn(
      [write('a', 'a'), () => world.configure({ permissions: { cwdWriteFile: true } }), write('b', 'b')],
      { ask },
    )
    expect(world.tree()).toEqual(['b'])
  })
})

describe('commands', () => {
  test('autoExecute lifts the default question, but no deny and no folder outside', async () => {
    const world = await createWorld()
    const settings = { tools: { execute_command: { autoExecute: true } }, commands: { deny: ['mkdir'] } }
    const steps = [shell('touch a'), shell('mkdir b'), shell('touch a', { cwd: '../outside' }), shell('echo "unclosed')]
    expect(await passes(world, settings, steps)).toEqual([true, false, false, false])
  })

  test('Always allow saves the edited rule for this project alone, and a secret offers none', async () => {
    const world = await createWorld({ '../outside/a': 'a', '../outside/b': 'b', '.env': 'x' })
    const edited = { command: 'touch', read: world.outside }
    const ask = ({ rules }) => ({ allow: true, rules: rules?.map(({ kind }) => ({ kind, text: edited[kind] })) })
    const { questions } = await world.turn(
      [shell('touch a'), shell('touch b'), read('../outside/a'), read('../outside/b'), read('.env')],
      { ask },
    )
    expect(questions.map(({ rules }) => rules?.[0].kind)).toEqual(['command', 'read', undefined])
    const elsewhere = await world.turn([shell('touch c')], {
      yes: false,
      in: (await world.core()).openProject(world.outside),
    })
    expect(elsewhere.last).toMatch(/^Denied:/)
  })
})

describe('a project’s own settings', () => {
  const FILE = '.outrigger/settings.json'
  async function withProject(settings, users = {}) {
    const world = await createWorld({ [FILE]: JSON.stringify(settings) })
    world.configure(users)
    const core = await world.core()
    const load = () => core.settings(world.root)
    return { world, load, trust: (digest = load().offer.digest) => core.setTrust(world.root, digest) }
  }

  test('only restrict until they are trusted', async () => {
    const restricting = { permissions: { cwdRemoveDir: 'deny' }, commands: { deny: ['rm'] }, secretFiles: ['a'] }
    const { load, trust } = await withProject(
      { ...restricting, shell: { program: 'zsh' }, commands: { deny: ['rm'], allow: ['make'] } },
      { commands: { allow: ['ls'] } },
    )
    expect(load().settings).toMatchObject({ ...restricting, commands: { deny: ['rm'], allow: ['ls'] } })
    expect([load().settings.shell.program, load().warnings.length]).toEqual([undefined, 1])
    trust()
    expect(load()).toMatchObject({
      warnings: [],
      settings: { commands: { allow: ['ls', 'make'] } },
      sources: { 'commands.allow[ls]': 'user', 'shell.program': 'project' },
    })
  })

  test('never reach beyond the project, or lift a deny', async () => {
    const { load, trust } = await withProject(
      {
        providers: { other: {}, test: { baseUrl: 'http://127.0.0.1:1' } },
        additionalDirectories: ['..'],
        sandbox: { mode: 'off', allowWrite: ['..'], allowHosts: ['localhost'] },
        permissions: { globalWriteFile: true, globalReadFile: 'ask', cwdRemoveFile: true },
        tools: { write_file: { outsideWorkspace: 'allow' } },
      },
      { sandbox: { mode: 'workspace' }, permissions: { globalReadFile: true, cwdRemoveFile: 'deny' } },
    )
    trust()
    const { settings, own, warnings } = load()
    expect(settings).toEqual({ ...own, permissions: { ...own.permissions, globalReadFile: 'ask' } })
    expect(say(warnings[0])).toContain('sandbox.mode')
  })

  test('ask again after a change to a value or an extension, but not to a comment', async () => {
    const { world, load, trust } = await withProject({ commands: { allow: ['make'] } })
    trust()
    world.put(FILE, '\ufeff// Ours.\r\n{ "commands": { "allow": ["make",] } }')
    expect(load().offer.trusted).toBe(true)
    for (const [name, text] of [
      [FILE, '{ "commands": { "allow": ["sh"] } }'],
      ['.outrigger/extensions/a.ts', '1'],
      ['.outrigger/extensions/a.ts', '2'],
    ]) {
      const shown = load().offer.digest
      world.put(name, text)
      expect(load().offer).toMatchObject({ trusted: false, changed: true })
      expect(() => trust(shown)).toThrow(/has changed/)
      trust()
    }
  })
})

describe.skipIf(process.platform === 'win32')('no way round', () => {
  test('the --settings file is protected, and so is a link in place of .outrigger', async () => {
    const world = await createWorld({ 'ci.json': '{}', 'cfg/settings.json': '{}' })
    fs.symlinkSync('cfg', world.path('.outrigger'))
    const steps = [
      edit('ci.json', '{}', '{ }'),
      remove('.outrigger'),
      edit('cfg/settings.json', '{}', '{ }'),
      write('cfg/other', ''),
    ]
    expect(await passes(world, {}, steps, { flags: { file: world.path('ci.json') } })).toEqual([
      false,
      false,
      false,
      true,
    ])
  })

  test('--yes answers for no blind redirect that may be protected or denied, and for no denied read or folder', async () => {
    const world = await createWorld({ '.git/config': '', '../outside/a': 'a' })
    const blind = [
      'd=.git; echo x > $d/m',
      'pushd .git; echo x > m',
      'echo x > "$(git rev-parse --git-dir)/m"',
      'f=m; echo x > $f.gitignore',
    ]
    expect(
      await passes(
        world,
        {},
        blind.map((line) => shell(line)),
        {},
      ),
    ).toEqual([false, false, false, true])
    const settings = {
      permissions: { globalWriteFile: 'deny', globalReadFile: 'deny' },
      tools: { execute_command: { outsideWorkspace: 'deny' } },
      commands: { deny: ['rm -rf', 'git push'] },
    }
    const lines = [
      'd=..; echo x > $d/m',
      'cat --show-all ../outside/*',
      'cd ../outside && touch m',
      'rm --force -R x',
      'npm exec -c "rm -rf x"',
      'git --no-pager grep push',
    ]
    expect(
      await passes(
        world,
        settings,
        lines.map((line) => shell(line)),
        {},
      ),
    ).toEqual([false, false, false, false, false, true])
  })

  test('a secret is one under the name of its link too, and a glob does not match the folders above the project', async () => {
    const world = await createWorld({ 'values.txt': 'x', other: 'x' })
    fs.symlinkSync('values.txt', world.path('.env'))
    const steps = [read('.env'), shell('cat .env'), read('values.txt'), read('other')]
    expect(await passes(world, { secretFiles: ['project/', world.path('other')] }, steps)).toEqual([
      false,
      false,
      true,
      false,
    ])
  })

  test('a setting that could never apply is pointed out', async () => {
    const world = await createWorld()
    world.configure({ tools: { writefile: { enabled: false } }, commands: { deny: ['git push*'] } })
    expect((await world.core()).settings().warnings.map(say)).toEqual([
      expect.stringContaining('tools.writefile'),
      expect.stringContaining('git push*'),
    ])
  })
})

test('a settings file that a save has just emptied lifts no deny in mid-turn', async () => {
  const world = await createWorld()
  world.configure({ commands: { deny: ['ls'] } })
  const empty = () => fs.writeFileSync(join(world.home, 'settings.json'), '')
  const { results } = await world.turn([empty, shell('ls'), () => void world.configure(), shell('ls')])
  expect(results.map((text) => text.startsWith('Denied:'))).toEqual([true, false])
})
