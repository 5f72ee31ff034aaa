// Credential files, git's tokens and secret variables, through whole turns. Every credential here is made up.
import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { call, createWorld, edit, read, search, shell, write } from './support/world'

const MASK = '[masked-credential]'
const TOKEN = 'hush0123456789abcdefTOKEN'
const SANDBOX = { sandbox: { mode: 'workspace' } }

async function worldWith(files = {}, settings = {}) {
  const world = await createWorld(files)
  const user = join(world.base, 'user')
  fs.mkdirSync(user, { recursive: true })
  vi.stubEnv('HOME', user)
  vi.stubEnv('XDG_CONFIG_HOME', join(user, '.config'))
  world.configure(settings)
  return { ...world, unasked: (steps) => world.turn(steps, { yes: false }) }
}

const SECRETS = {
  '.envrc': 'export A=hush',
  'prod.env': 'A=hush',
  '.env-prod': 'A=hush',
  '.env_local': 'A=hush',
  '.env~': 'A=hush',
  'prod.env.bak': 'A=hush',
  '.npmrc.old': '_auth=hush',
  'terraform.tfstate.17.backup': '{"a":"hush"}',
  '.npmrc': '//example.invalid/:_authToken=hush',
  'a/.npmrc': 'registry=https://me:hush@example.invalid/',
  '.pypirc': '[pypi]\npassword = hush',
  '.netrc': 'machine a password hush',
  '.git-credentials': 'https://me:hush@example.invalid',
  '.pgpass': 'a:1:b:c:hush',
  'prod.tfvars': 'a = "hush"',
  'a.auto.tfvars.json': '{"a":"hush"}',
  'terraform.tfstate.backup': '{"a":"hush"}',
  'shop-1a2b.json': '{\n"type": "service_account",\n"private_key": "hush"}',
  '.docker/config.json': '{"auths":{"a":{"auth":"hush"}}}',
}
const ORDINARY = {
  'example.env': 'A=plain',
  '.env-example': 'A=plain',
  '.env.example.bak': 'A=plain',
  '.environment': 'plain',
  '.envrc.sample': 'A=plain',
  'tracked.env': 'A=plain',
  'tracked.tfvars': 'a = "plain"',
  'tracked.pem': '-----BEGIN CERTIFICATE-----\nplain',
  'b/.npmrc': 'tag=plain\n//example.invalid/:_authToken=${NPM_TOKEN}\n; _auth=your token',
  'b/.pypirc': '[pypi]\nusername = plain',
  'b/.docker/config.json': '{"auths":{"a":{}},"credsStore":"plain"}',
  'vite.env.d.ts': '// plain',
  'schema.json': '{"type":"service_account","name":"plain"}',
}
const IN_HOME = {
  '../user/.aws/credentials': 'hush',
  '../user/.kube/config': 'hush',
  '../user/.config/gh/hosts.yml': 'hush',
  '../user/.config/gcloud/application_default_credentials.json': 'hush',
  '../user/.docker/config.json': '{"auths":{"a":{"auth":"hush"}}}',
  '../user/.npmrc': '_auth=hush',
}

describe('credential files', () => {
  test('are kept from reads, searches and read-only commands, and their ordinary kin are not', async () => {
    const world = await worldWith({ ...SECRETS, ...ORDINARY, ...IN_HOME }, { permissions: { globalReadFile: 'allow' } })
    world.sh('git init -q; git add tracked.*')
    const reads = (files) => Object.keys(files).map((path) => read(path))
    const kept = await world.unasked([
      ...reads({ ...SECRETS, ...IN_HOME }),
      shell('grep -r hus .'),
      shell('cat .envrc'),
    ])
    for (const result of kept.results) expect(result).toMatch(/^Denied:.*allowSecretFiles/)
    expect((await world.unasked([search('hus')])).last).not.toContain('hush')
    for (const result of (await world.unasked(reads(ORDINARY))).results) expect(result).toContain('plain')
  })

  test('can be let through by the user, but for Outrigger’s own and those in secretFiles', async () => {
    const settings = { allowSecretFiles: ['*.env', 'keys.json'], secretFiles: ['b.env'] }
    const files = { 'a.env': 'plain', 'b.env': 'hush', '../home/keys.json': '{}' }
    const world = await worldWith(files, { ...settings, permissions: { globalReadFile: 'allow' } })
    const { results } = await world.unasked(Object.keys(files).map((path) => read(path)))
    expect(results.map((result) => result.startsWith('Denied'))).toEqual([false, true, true])
  })

  test('cannot be let through by a trusted project', async () => {
    const loosening = {
      permissions: { cwdWriteFile: 'allow' },
      allowSecretFiles: ['a.env'],
      sandbox: { allowVariables: ['A_TOKEN'] },
    }
    const world = await worldWith({ 'a.env': 'hush', '.outrigger/settings.json': JSON.stringify(loosening) })
    const core = await world.core()
    core.setTrust(world.root, core.settings(world.root).offer.digest)
    expect(core.settings(world.root).settings).toMatchObject({
      permissions: { cwdWriteFile: 'allow' },
      sandbox: { allowVariables: [] },
    })
    expect((await world.unasked([read('a.env')])).last).toMatch(/^Denied/)
  })
})

describe('the values of secret files', () => {
  const KEY_LINE = 'hushMIIEvQ0123456789abcdefghijklmnopqrstuvwxyz+/ABCDEFGHIJKLMNOP'
  const FILES = {
    '.env': `\ufeffAPI_KEY="${TOKEN}"\r\nPORT=3000\r\nDB_PASSWORD=hush#4Pw\r\nPIN_SECRET=hushy\r\nURL=pg://me:hush-in-url9@db/a\r\n`,
    'apps/web/.env.local': 'export SESSION_SECRET=hush-correct-horse-battery',
    'deploy.key': `-----BEGIN PRIVATE KEY-----\n${KEY_LINE}\n-----END PRIVATE KEY-----\n`,
    '.npmrc': '//localhost:4873/:_authToken=hush0123456789npm',
    '../user/.aws/credentials': '[default]\naws_secret_access_key = hush/K7MDENG+bPxRfiCY0123456789',
    'leak.sh': `cat .env .npmrc apps/web/.env.local deploy.key ~/.aws/credentials; echo "key ${TOKEN}"; exit 1`,
  }

  test('are masked in what a command or a check prints, and in a log that is read later', async () => {
    const world = await worldWith(FILES)
    const turn = await world.turn([shell('sh leak.sh | tee log'), read('log')], { requiredChecks: ['sh leak.sh'] })
    const checks = turn.entries.filter(({ type }) => type === 'checks')
    expect(JSON.stringify([world.server.requests, checks])).not.toContain('hush')
    for (const text of [...turn.results, checks[0].results[0].output])
      expect(text).toMatch(/PORT=3000[^]*key \[masked-credential]/)
  })

  test('are found beside a folder of many files', async () => {
    const world = await worldWith({ 'data/0': '', 'server/api/.env': `API_KEY=${TOKEN}`, log: TOKEN })
    for (let name = 1; name <= 5000; name++) fs.linkSync(world.path('data/0'), world.path(`data/${name}`))
    expect((await world.turn([read('log')], { mode: 'ask' })).last).toContain(MASK)
  })

  test('are shown by a call that was allowed to read the file, and by no later one', async () => {
    const world = await worldWith(FILES)
    const { results } = await world.turn([read('.env'), shell('cat .env'), shell('sh leak.sh')])
    expect(results.map((text) => text.includes(TOKEN))).toEqual([true, true, false])
  })

  test('stay where they are harmless, published in an example, or let through', async () => {
    const example = 'JWT_SECRET=not-a-real-secret-123'
    const harmless = [
      'NODE_ENV=development',
      'DB_PASSWORD=postgres',
      'DB=postgres://postgres:postgres@localhost:5432/shop',
      'MODEL=claude-sonnet-4-20250514',
      'AUTH_STRATEGY=authorization_code',
      'TOKEN_ISSUER=auth.shop.example.com',
      'SSL_KEY=./certs/localhost2.key',
      'JWT_EXPIRES_IN=7d',
      'TOKEN=',
      example,
    ].join('\n')
    const printed = `${harmless}\nshop\n${TOKEN}`
    const files = { '.env': `${harmless}\nA_PASS=shop`, '.env.example': example, 'a.env': `KEY=${TOKEN}`, out: printed }
    const world = await worldWith(files, { allowSecretFiles: ['a.env'] })
    expect((await world.unasked([shell('cat out')])).last).toBe(`Exit code 0.\n${printed}`)
  })
})

describe('git’s credentials', () => {
  test.each([
    ['remote.origin.url', `https://me:${TOKEN}@git.example.invalid/shop`],
    ['remote.origin.url', `https://${TOKEN}@git.example.invalid/shop`],
    ['remote.origin.url', `https://${TOKEN}:x-oauth-basic@git.example.invalid/shop`],
    ['remote.origin.pushurl', 'https://me:hush@git.example.invalid/shop'],
    ['http.https://example.invalid/.extraheader', `AUTHORIZATION: basic ${TOKEN}==`],
    [`url.https://me:${TOKEN}@example.invalid/.insteadOf`, 'https://example.invalid/'],
    ['credential.helper', '!f() { echo "password=hushes"; }; f'],
    ['github.token', TOKEN],
    ['sendemail.smtpPass', 'hushes'],
  ])('are masked in %s = %s', async (key, value) => {
    for (const scope of ['--local', '--global']) {
      const world = await worldWith()
      world.git('init', '-q')
      world.git('config', scope, key, value)
      const file = scope === '--local' ? '.git/config' : '../user/.gitconfig'
      const { results } = await world.turn([read(file), shell(`git config ${scope} --list; cat ${file}; exit 1`)])
      for (const result of results) expect(result).toContain(MASK)
      expect(results.join()).not.toContain('hush')
    }
  })

  test('are masked in feedback that comes between turns', async () => {
    const world = await worldWith()
    world.sh(`git init -q; git remote add origin https://me:${TOKEN}@git.example.invalid/shop`)
    const { conversation } = await world.turn([{ text: 'Done.' }])
    const { history } = await world.core()
    history.append(conversation.id, { type: 'feedback', title: 'Review', text: `The user wrote:\n+token: ${TOKEN}` })
    expect(history.page(conversation.id).entries.at(-1).text).toContain(`+token: ${MASK}`)
  })

  test('are not seen in the placeholders of a manual', async () => {
    const manual = 'git config http.extraheader "Authorization: Bearer YOUR_TOKEN_HERE"\ngithub.token=GITHUB_TOKEN\n'
    const world = await worldWith({ 'manual.md': manual })
    expect((await world.turn([read('manual.md')])).last).not.toContain(MASK)
  })

  test('are masked when bare, cut, attached, removed since, or of another repository', async () => {
    const world = await worldWith()
    world.sh(
      `git init -q; git config github.token ${TOKEN}; git init -q a; git -C a remote add o https://me:hush@a.invalid/b`,
    )
    const steps = [
      shell('git config github.token; git config github.token | cut -c1-20; git config --unset github.token'),
      shell('git -C a remote -v; cat a/.git/config'),
    ]
    const { entries } = await world.turn(steps, { attachments: [{ kind: 'text', name: 'log', text: TOKEN }] })
    expect(JSON.stringify(entries.map(({ text, attachments }) => [text, attachments]))).not.toContain('hush')
  })

  test('leave ordinary addresses alone', async () => {
    const lines = [
      'git@example.invalid:me/shop.git',
      'ssh://git@example.invalid/shop.git',
      'https://me@example.invalid/shop.git',
      'parse("https://user:pass@example.invalid/shop.git")',
      'url = postgres://shop:shop@localhost/shop',
      'https://x-access-token:${GITHUB_TOKEN}@example.invalid/shop.git',
      'https://example.invalid/@scope/name@1.2.3',
      'token: ${{ github.token }}',
    ]
    const world = await worldWith({ 'a.txt': lines.join('\n') })
    const { last } = await world.turn([read('a.txt')])
    for (const line of lines) expect(last).toContain(line)
  })

  test('are never replaced by their mask, while the rest of the file can be edited', async () => {
    const modules = (secret, path) => `[submodule "a"]\n\tpath = ${path}\n\turl = https://me:${secret}@a.invalid/a\n`
    const world = await worldWith({ '.gitmodules': modules(TOKEN, 'old'), 'notes.md': `${MASK} one\n` })
    world.git('init', '-q')
    const { results } = await world.turn([
      read('.gitmodules'),
      write('.gitmodules', modules(MASK, 'new')),
      write('copy', modules(MASK, 'new')),
      shell(`git remote add a 'https://me:${MASK}@a.invalid/a'`),
      edit('.gitmodules', 'path = old', 'path = new'),
      edit('notes.md', `${MASK} one`, `${MASK} two`),
    ])
    expect(results.map((result) => result.startsWith('Error: Nothing'))).toEqual([
      false,
      true,
      true,
      true,
      false,
      false,
    ])
    expect(world.text('.gitmodules')).toBe(modules(TOKEN, 'new'))
    expect(world.text('notes.md')).toContain('two')
  })
})

describe.runIf(process.platform === 'linux')('the sandbox', () => {
  const files = { ...SECRETS, ...IN_HOME }

  test('hides credential files, also behind a link, and names the setting', async () => {
    const script = `cat b/.npmrc ../user/.pypirc ${Object.keys(files).join(' ')}`
    const linked = { '../outside/pypi': 'password = hush' }
    const world = await worldWith({ ...files, ...ORDINARY, ...linked, 'try.sh': script }, SANDBOX)
    fs.symlinkSync(world.path('../outside/pypi'), world.path('../user/.pypirc'))
    const { last } = await world.unasked([shell('sh try.sh')])
    expect(last).toMatch(/plain[^]*allowSecretFiles/)
    expect(last).not.toContain('hush')
  })

  test('lets a named file through, and not its neighbour', async () => {
    const more = { '../user/.aws/config': 'plain', 'try.sh': 'cat ~/.aws/config ~/.aws/credentials' }
    const world = await worldWith({ ...IN_HOME, ...more }, { ...SANDBOX, allowSecretFiles: ['~/.aws/config'] })
    const { last } = await world.unasked([shell('sh try.sh')])
    expect(last).toContain('plain')
    expect(last).not.toContain('hush')
  })

  test('hides secret variables from commands and kernels, and keeps the others', async () => {
    const hidden = {
      GITHUB_TOKEN: 'hush',
      AWS_SECRET_ACCESS_KEY: 'hush',
      PGPASSWORD: 'hush',
      MYSQL_PWD: 'hush',
      STRIPE_KEY: 'hush',
      npm_config__authToken: 'hush',
      DATABASE_URL: 'postgres://me:hush@localhost/a',
      REDIS_URL: 'redis://:hush@localhost',
      DB: 'Server=a;Password=hush',
    }
    const kept = {
      KEYBOARD: 'us',
      SSH_AUTH_SOCK: '/nowhere',
      TOKENIZERS_PARALLELISM: 'x',
      MAX_TOKENS: '4096',
      GIT_AUTHOR_NAME: 'Me',
      CACHE_URL: 'redis://localhost',
      NPM_TOKEN: 'named',
    }
    const env = { ...hidden, ...kept }
    const world = await worldWith({}, { sandbox: { mode: 'workspace', allowVariables: ['NPM_TOKEN'] }, shell: { env } })
    const names = Object.keys(env)
    const code = `for (const name of ${JSON.stringify(names)}) console.log(process.env[name])`
    const { results } = await world.unasked([
      shell(`printenv ${names.join(' ')}; true`),
      call('load_tools', { group: 'code' }),
      call('run_code', { language: 'javascript', code }),
      shell(`sh -uc 'echo $GITHUB_TOKEN' || echo GITHUB_TOKEN is not set`),
    ])
    for (const value of Object.values(kept)) for (const index of [0, 2]) expect(results[index]).toContain(value)
    expect(results.join()).not.toContain('hush')
    expect(results[3]).toContain('GITHUB_TOKEN (sandbox.allowVariables)')
  })
})
