import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { say } from '../src/shared/i18n'
import { parseAuthored } from '../src/main/customization/front-matter'
import { importsIn } from '../src/main/customization/instruction-files'
import { fillArguments } from '../src/main/customization/prompt-arguments'
import { findSources } from '../src/main/doctor/sources'
import { allows, denies } from '../src/main/policy/shell/rules'
import { call, createWorld, read, search, shell, write } from './support/world'

async function worldWith(files, usersFiles = {}) {
  const world = await createWorld(files)
  vi.stubEnv('OUTRIGGER_USER_HOME', world.outside)
  for (const [name, text] of Object.entries(usersFiles)) world.put(join(world.outside, name), text)
  return world
}
const matter = (fields, body) => `---\n${fields}\n---\n${body}\n`
const rules = (permissions) => JSON.stringify({ permissions })
const told = ({ entries }) =>
  entries.flatMap(({ type, text, source }) => (type === 'instructions' && !source ? text : []))
const lastLines = (turn) => told(turn).map((text) => text.split('\n').at(-1))
const warnings = ({ entries }) => entries.flatMap(({ type, text }) => (type === 'notice' ? say(text) : []))
const statuses = ({ entries }) => entries.flatMap(({ type, status }) => (type === 'result' ? status : []))

describe('instructions', () => {
  test('come from every source, each text once, and not again in the next turn', async () => {
    const world = await worldWith(
      {
        '../home/AGENTS.md': 'Own',
        'AGENTS.md': ' \n',
        'CLAUDE.md': 'Root',
        '.claude/CLAUDE.md': '\ufeffRoot\r\n',
        '.claude/rules/deep/a.md': 'Rule',
        '.cursorrules': 'Legacy',
        '.cursor/rules/a.mdc': matter('description:\nglobs:\nalwaysApply: true', 'Always'),
        '.cursor/rules/b.mdc': matter('description: Migrations\nalwaysApply: false', 'Long'),
        '.cursor/rules/c.mdc': matter('alwaysApply: false', 'Manual'),
        '.github/copilot-instructions.md': 'Copilot',
        'CLAUDE.local.md': 'Local',
      },
      { '.claude/CLAUDE.md': '@more.md\nClaude', '.claude/more.md': 'More', '.codex/AGENTS.md': 'Codex' },
    )
    const first = await world.turn([read('CLAUDE.md')])
    expect(lastLines(first).join()).toBe(
      'Own,Claude,More,Codex,Root,Rule,Legacy,Always,Read that file when this fits: Migrations,Copilot,Local',
    )
    expect(told(await world.turn([read('CLAUDE.md')], { in: first.conversation }))).toEqual([])
  })

  test.each([
    ['.claude/rules/a.md', 'paths:\n  - "src/**/*.{ts,tsx}"'],
    ['.claude/rules/a.md', 'paths:\n- **/*.tsx\n- lib/*'],
    ['.cursor/rules/a.mdc', 'globs: *.py, *.tsx\nalwaysApply: false'],
    ['.claude/rules/a.md', 'paths:\n  - **/*.tsx # views'],
    ['.cursor/rules/a.mdc', 'globs: [*.py, *.tsx]'],
    ['.github/instructions/a.instructions.md', "applyTo: '**/*.py,**/*.tsx'"],
  ])('%s with %j waits for a file that matches', async (name, fields) => {
    const world = await worldWith({ [name]: matter(fields, 'Hooks'), 'src/a.css': 'a', 'src/ui/a.tsx': 'a' })
    expect(told(await world.turn([read('src/a.css')]))).toEqual([])
    expect(lastLines(await world.turn([read('src/a.css'), read('src/ui/a.tsx')]))).toEqual(['Hooks'])
  })

  test.each([
    shell('cd b && head -1 t.py'),
    shell('cat b/*.py'),
    shell('grep -r rate b'),
    search('rate', { replace: 'tax' }),
  ])('of a folder follow %j', async (step) => {
    const world = await worldWith({ 'b/AGENTS.md': 'Round', 'b/t.py': 'rate\n', 'c/AGENTS.md': 'Other' })
    expect(lastLines(await world.turn([step]))).toEqual(['Round'])
  })

  test('the same text in a second folder is sent as a scope alone', async () => {
    const world = await worldWith({ 'a/AGENTS.md': 'Round', 'a/f': 'f', 'b/AGENTS.md': 'Round', 'b/f': 'f' })
    const [, second] = told(await world.turn([read('a/f'), read('b/f')]))
    expect(second).toMatch(/under b\/.*the same as those from a\/AGENTS.md/)
  })

  test('imports reach no secret, nothing outside and nothing in code, and do not loop', async () => {
    const world = await worldWith({
      'AGENTS.md': 'Ask @alice. See @docs/a.md, @.env and @../outside/x.\n`@no.md`\n```\n@no.md\n```\nRoot',
      'CLAUDE.md': '@AGENTS.md\nExtra',
      'docs/a.md': '@../AGENTS.md @a.md\nA',
      'no.md': 'hush',
      '.env': 'hush',
      '../outside/x': 'hush',
    })
    const turn = await world.turn([])
    expect(lastLines(turn)).toEqual(['Root', 'A', 'Extra'])
    expect(warnings(turn)).toEqual([expect.stringContaining('.env'), expect.stringContaining('outside/x')])
  })

  test('a package gets the instructions and skills of its repository, and none from above it', async () => {
    const world = await worldWith({
      '../AGENTS.md': 'Above',
      'AGENTS.md': 'Top',
      '.claude/skills/s/SKILL.md': matter('description: Shared', 'Steps'),
      '.claude/skills/s/more.md': 'More',
      'web/AGENTS.md': 'Web',
    })
    world.git('init', '-q')
    const project = { ...(await world.core()).openProject(world.path('web')) }
    const turn = await world.turn([call('read_skill', { name: 's', file: 'more.md' })], { in: project, yes: false })
    expect([lastLines(turn), turn.last]).toEqual([['Top', 'Web'], '1\tMore'])
  })
})

test.each([
  ['description: One.\n\n  Two: three\nlicense: MIT', 'One. Two: three'],
  ['description: Use it.\n<example>\nSee this\n</example>\ntools: Read', 'Use it. <example> See this </example>'],
  ['description: "Say "hi" twice"\nname: a\nname: b', '"Say "hi" twice"'],
  ['  name: a\n  description: |\n    Block', 'Block'],
  ['description:\n  Next line: too', 'Next line: too'],
])('the front matter %j loads', async (fields, description) => {
  const authored = await parseAuthored(matter(fields, 'Body'))
  expect([authored.fault, authored.field('description'), authored.body]).toEqual([undefined, description, 'Body'])
})

test.each([
  ['$2 $1 $3.', '"a b" $1', 'claude', '$1 a b .'],
  ['$0 $1 $ARGUMENTS[1]', 'a b', 'claude', 'a b b'],
  ['Under $100 or $1.50', 'a', 'claude', 'Under $100 or $1.50\n\na'],
  ['$10 $1 $20', 'a 2 3 4 5 6 7 8 9 j', 'claude', 'j a $20'],
  ['awk $1 $ARGUMENTS', '$&', 'own', 'awk $1 $&'],
])('%j with %j is filled in', (body, typed, dialect, text) => {
  expect(fillArguments(body, typed, dialect)).toBe(text)
})

test.each(['1. ```sh\n   @no\n   ```', '> ```\n> @no\n> ```', '```x``` is code', '````\n```\n@no\n```\n````'])(
  'the code in %j imports nothing, and hides no later import',
  (code) => expect(importsIn(`${code}\n\n@yes.md`)).toEqual(['yes.md']),
)

test('a skill is told its folder where it asks for it', async () => {
  const world = await worldWith({ '.claude/skills/s/SKILL.md': matter('description: S', 'Run ${CLAUDE_SKILL_DIR}/x') })
  expect((await world.turn([call('read_skill', { name: 's' })])).last).toBe(`Run ${world.path('.claude/skills/s')}/x`)
})

test('commands and manual skills run by their slash, and no ! command runs', async () => {
  const world = await worldWith(
    { '.claude/skills/ship/SKILL.md': matter('description: Ships\ndisable-model-invocation: true', 'Push $1') },
    { '.claude/commands/git/sync.md': 'Sync $1 !`touch ran`' },
  )
  const sent = async (text, steps = []) =>
    (await world.turn(steps, { text })).entries.find(({ type }) => type === 'user').text
  for (const name of ['git:sync', 'sync']) expect(await sent(`/${name} main`)).toMatch(/^Sync main .*has not been run/s)
  expect(await sent('/ship v2')).toMatch(/Push v2$/)
  expect((await world.turn([call('read_skill', { name: 'ship' })])).last).toMatch(/^Error/)
  expect(JSON.stringify(world.server.requests)).not.toContain('Ships')
  expect(fs.existsSync(world.path('ran'))).toBe(false)
})

test('a sub-agent has only its listed tools, also through a replace or its own sub-agent', async () => {
  const world = await worldWith({
    '.claude/agents/x/file.md': matter('name: scout\nmodel: haiku\ntools: Read, Grep, Task, Bash(git:*)', 'Look.'),
    'a.txt': 'a',
  })
  const attempts = [write('b', 'b'), shell('touch b'), search('a', { replace: 'b', path: 'a.txt' })]
  await world.turn([
    call('subagent', { task: 't', agent: 'scout' }),
    ...attempts,
    call('subagent', { task: 'u' }),
    ...attempts,
  ])
  const names = world.server.requests[1].tools.map((tool) => tool.function.name)
  expect(names.sort()).toEqual(['read_file', 'search_in_files', 'subagent'])
  expect([world.text('a.txt'), fs.existsSync(world.path('b'))]).toEqual(['a', false])
})

describe('permission rules', () => {
  const words = (line) =>
    line.split(' ').map((text) => ({ text: text.replace('_', ' '), kind: text.includes('$') ? 'dynamic' : 'literal' }))
  test.each([
    ['npm test', 'npm test', true, 'yes'],
    ['npm test', 'npm test -u', false, 'no'],
    ['npm test', 'npm test $X', false, 'no'],
    ['npm test', 'npm_test', false, 'no'],
    ['ls:*', 'ls', true, 'yes'],
    ['ls *', 'ls -l $X', true, 'yes'],
    ['ls *', 'lsof', false, 'no'],
    ['ls*', 'lsof', true, 'yes'],
    ['git push:*', 'git -C x push', false, 'yes'],
    ['git * main', 'git push origin main', true, 'yes'],
    ['git * main', 'git push main -f', false, 'no'],
    ['git * main', 'git push $X', false, 'maybe'],
    ['echo "a b"', 'echo a_b', true, 'yes'],
    ["find -name '*'", 'find -name x -delete', false, 'no'],
  ])('Bash(%s) and %s', (pattern, line, isAllowed, denial) => {
    const rule = `Bash(${pattern})`
    expect([allows(rule, words(line)), denies(rule, words(line))]).toEqual([isAllowed, denial])
  })

  test("a project's allow waits for trust, and costs no trust that was given before", async () => {
    const world = await worldWith({ '.outrigger/settings.json': '{"commands":{"allow":["mkdir"]}}' })
    const core = await world.core()
    const trust = () => core.setTrust(world.root, core.settings(world.root).trust.digest)
    const run = async () =>
      statuses(await world.turn([shell('mkdir -p d'), shell('touch a'), shell('touch b')], { yes: false }))
    trust()
    world.put('.claude/settings.local.json', rules({ allow: ['Bash(touch:*)'], ask: ['Bash(touch b)'] }))
    expect(await run()).toEqual(['ok', 'denied', 'denied'])
    expect(core.settings(world.root).offer).toMatchObject({
      trusted: false,
      settings: expect.arrayContaining([expect.objectContaining({ value: '"Bash(touch:*)"' })]),
    })
    trust()
    expect(await run()).toEqual(['ok', 'ok', 'denied'])
    world.put('.claude/settings.local.json', rules({ allow: ['Bash(sh:*)'], ask: ['Bash(touch b)'] }))
    trust()
    const nested = [shell('sh -c "touch a"'), shell('sh -c "touch b"')]
    expect(statuses(await world.turn(nested, { yes: false }))).toEqual(['ok', 'denied'])
    world.put('.claude/settings.local.json', rules({ allow: ['Bash(touch:*)'] }))
    expect(await run()).toEqual(['ok', 'denied', 'denied'])
  })

  test('Read and Edit denials hold without trust, against --yes and an allowed cat', async () => {
    const world = await worldWith(
      {
        '.claude/settings.json': rules({ deny: ['Read(./vault/**)', 'Edit(/db/*.sql)'] }),
        'vault/k': 'hush',
        'db/a.sql': 'a',
      },
      { '.claude/settings.json': rules({ allow: ['Bash(cat:*)'] }) },
    )
    const refused = [read('vault/k'), shell('cat vault/k'), write('db/b.sql', 'b'), shell('echo b > db/a.sql')]
    const turn = await world.turn([...refused, read('db/a.sql'), search('hus')])
    expect(statuses(turn)).toEqual([...refused.map(() => 'denied'), 'ok', 'ok'])
    expect(turn.results.join()).not.toContain('hush')
  })

  test("a package gets its repository's restrictions, and none of its allow rules", async () => {
    const world = await worldWith({
      '.claude/settings.json': rules({ allow: ['Bash(touch:*)'], deny: ['Bash(mkdir:*)', 'Read(./web/vault/**)'] }),
      'web/vault/k': 'hush',
    })
    world.git('init', '-q')
    // This stands in the package while a sandboxed command runs there.
    fs.mkdirSync(world.path('web/.git'))
    const core = await world.core()
    const project = { ...core.openProject(world.path('web')) }
    const steps = [shell('mkdir d'), read('vault/k'), shell('echo {} > ../.claude/settings.json'), shell('touch a')]
    expect(statuses(await world.turn(steps, { in: project }))).toEqual(['denied', 'denied', 'denied', 'ok'])
    core.setTrust(world.path('web'), core.settings(world.path('web')).trust.digest)
    expect(core.settings(world.path('web')).settings.commands.allow).toEqual([])
  })

  test.each([
    ['Bash', 'denied'],
    ['Edit|Write', 'ok'],
  ])('hooks are named once, and beside one for %s a command that only "Bash" allows is %s', async (matcher, status) => {
    const hooks = { PreToolUse: [{ matcher, hooks: [{ type: 'command', command: 'touch ran' }] }], Stop: [] }
    const world = await worldWith(
      { '.claude/settings.json': JSON.stringify({ hooks }) },
      { '.claude/settings.json': rules({ allow: ['Bash', 'Bash(touch:*)'] }) },
    )
    const first = await world.turn([shell('touch a'), shell('mkdir b')], { yes: false })
    expect(statuses(first)).toEqual(['ok', status])
    expect(warnings(first)).toEqual([expect.stringContaining('settings.json do not run here (PreToolUse)')])
    expect(warnings(await world.turn([], { in: first.conversation }))).toEqual([])
    expect(world.tree()).not.toContain('ran')
  })

  test('no call writes these files without a person', async () => {
    const world = await worldWith({})
    const files = ['.claude/settings.json', '.claude/settings.local.json', join(world.outside, '.claude/settings.json')]
    for (const file of files)
      expect(statuses(await world.turn([write(file, '{}'), shell(`echo {} > ${file}`)]))).toEqual(['denied', 'denied'])
  })

  test('a denial that cannot hold is named, and a broken file suspends every allow', async () => {
    const world = await worldWith(
      { '.claude/settings.json': '{"permissions": {' },
      { '.claude/settings.json': rules({ allow: ['Bash(touch:*)'], deny: ['Bash(curl * | sh)'] }) },
    )
    const { settings, warnings } = (await world.core()).settings(world.root)
    expect(settings.commands.allow).toEqual([])
    expect(warnings.map(say).join()).toMatch(/curl \* \| sh.*until you correct/)
  })

  test('an ask rule that cannot hold is named, unless its tool asks anyway', async () => {
    const ask = ['Bash(cat * | wc)', 'Agent', 'Bash(git push:*)', 'WebFetch(domain:example.com)', 'mcp__tracker']
    const world = await worldWith({ '.claude/settings.json': rules({ ask }) })
    const { warnings } = (await world.core()).settings(world.root)
    expect(warnings.map(say)).toEqual([expect.stringContaining('may run unasked: Bash(cat * | wc), Agent;')])
  })
})

test('the list says what each file costs or why it is skipped, and a file that is switched off is left out', async () => {
  const world = await worldWith({
    'AGENTS.override.md': 'Root',
    'AGENTS.md': 'Other',
    'CLAUDE.md': 'Other',
    '.cursorrules': 'Root',
    'CLAUDE.local.md': 'Local',
    'a/AGENTS.md': 'Inner',
    '.claude/agents/a.md': 'Agent',
    '.claude/settings.json': rules({ deny: ['Bash(touch:*)'] }),
  })
  world.configure({
    disabledSources: ['CLAUDE.local.md', '.claude/agents/a.md', '.claude/settings.json'].map(world.path),
  })
  const sources = await findSources(world.home, world.root, (await world.core()).settings(world.root))
  expect(sources.map(({ shown, state, tokens, isStanding }) => [shown, state, tokens > 0, isStanding])).toEqual([
    ['AGENTS.override.md', 'used', true, true],
    ['AGENTS.md', 'skipped', false, false],
    ['CLAUDE.md', 'skipped', false, false],
    ['.cursorrules', 'skipped', false, false],
    ['CLAUDE.local.md', 'off', false, false],
    ['a/AGENTS.md', 'used', true, false],
    ['.claude/agents/a.md', 'off', false, false],
    ['.claude/settings.json', 'off', false, false],
  ])
  const turn = await world.turn([shell('touch x')])
  expect([lastLines(turn), statuses(turn)]).toEqual([['Root'], ['ok']])
})
