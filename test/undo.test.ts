import fs from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { say } from '@shared/i18n'
import { hashOf } from '../src/main/workspace/write/blobs'
import { picture, preview, take } from './support/undo'
import { call, createWorld, edit, read, shell, write } from './support/world'

const blobOf = (world, content) => {
  const hash = hashOf(Buffer.from(content))
  return join(world.home, 'blobs', hash.slice(0, 2), hash.slice(2))
}
const told = (world) => JSON.stringify(world.server.requests.at(-1).messages)
const uncovered = ({ notCovered }) => notCovered.map(say).join('\n')
const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 })
const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.05; done`

/** Runs a turn, and shows that undo, redo and undo again each give exactly the tree from before or after it. */
async function roundTrip(world, steps) {
  const before = picture(world.root)
  const { results } = await world.turn(steps)
  expect(results.filter((text) => text.startsWith('Error'))).toEqual([])
  const after = picture(world.root)
  for (const direction of ['undo', 'redo', 'undo']) {
    await take(world, direction)
    expect(picture(world.root)).toEqual(direction === 'undo' ? before : after)
  }
  return after
}

test('each undo goes one turn further, redo comes back, and the model hears of both', async () => {
  const world = await createWorld({ a: 'one\n' })
  const { conversation } = await world.turn([edit('a', 'one', 'two')], { text: 'First' })
  await world.turn([edit('a', 'two', 'three')], { in: conversation, text: 'Second' })
  await world.turn([read('a')], { in: conversation, text: 'Only looks' })
  const seen = []
  for (const direction of ['undo', 'undo', 'redo', 'redo', 'undo'])
    seen.push(`${(await take(world, direction)).turns[0].title} ${world.text('a').trim()}`)
  expect(seen).toEqual(['Second two', 'First one', 'First two', 'Second three', 'Second two'])

  await world.turn([write('b', 'b')], { in: conversation })
  expect(told(world)).toMatch(/user undid.*Second.*user redid.*First/)
  expect((await take(world, 'redo')).turns[0].title).toBe('Second')
  expect(world.tree().map(world.text)).toEqual(['three\n', 'b'])
  await expect(take(world, 'redo')).rejects.toThrow(/nothing to redo/)
  const stale = await preview(world)
  await take(world)
  await expect((await world.core()).undo.apply(stale)).rejects.toThrow(/meanwhile/)
  await take(world)
  await take(world)
  await expect(take(world)).rejects.toThrow(/No turn/)
})

test('the command line: a conflict and --dry-run change nothing, --except leaves out, later edits merge', async () => {
  const world = await createWorld({ a: 'old\n', b: 'old\n1\n2\n3\nend\n' })
  await world.turn([edit('a', 'old', 'new'), edit('b', 'old', 'new'), write('c/d', 'd')], { text: 'Renew' })
  world.put('a', 'mine\n')
  world.put('b', 'new\n1\n2\n3\nmine\n')
  const before = picture(world.root)
  const [conflict, dry, unknown] = await Promise.all(
    [[], ['--dry-run', '--except', 'a'], ['--except', 'none']].map((flags) => world.cli(['undo', ...flags])),
  )
  expect(conflict).toMatchObject({ code: 1, stdout: expect.stringContaining('conflict a') })
  expect(dry).toMatchObject({ code: 0, stdout: expect.stringMatching(/"Renew".*change +b.*c\/d.*Left out: a.*dry/s) })
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('--except none') })
  expect(picture(world.root)).toEqual(before)

  expect((await world.cli(['undo', '--except', 'a'])).code).toBe(0)
  expect(world.tree().map(world.text)).toEqual(['mine\n', 'old\n1\n2\n3\nmine\n'])
  expect((await world.cli(['redo'])).code).toBe(0)
  expect(picture(world.root)).toEqual(before)
})

test('an edit follows a file back through two moves, or is a conflict where the user made it', async () => {
  const world = await createWorld({ a: 'a\n', b: 'b\n' })
  const move = (from, to) => call('move_path', { from, to })
  await world.turn([
    ...[move('a', 'a1'), move('a1', 'a2')],
    ...[move('b', 'b1'), edit('b1', 'b', 'B'), move('b1', 'b2')],
    ...[write('c1', 'c\n'), move('c1', 'c2')],
  ])
  for (const name of ['a2', 'b2', 'c2']) world.put(name, 'mine\n')
  expect((await preview(world)).undo.conflicts).toEqual(['b2', 'c2'])
  await take(world, 'undo', ['b2', 'c2'])
  expect(world.tree()).toEqual(['a', 'b', 'b2', 'c2'])
  expect(world.tree().map(world.text)).toEqual(['mine\n', 'b\n', 'mine\n', 'mine\n'])
})

test('a running turn is not undone', async () => {
  const world = await createWorld({ a: 'old' })
  let refusal
  await world.turn([edit('a', 'old', 'new'), async () => void (refusal = await take(world).catch(String))])
  expect([refusal, world.text('a')]).toEqual([expect.stringContaining('is running'), 'new'])
})

test.each([
  ['missing', (blob) => fs.rmSync(blob)],
  ['damaged', (blob) => fs.writeFileSync(blob, 'odd')],
])('a %s checkpoint refuses the undo and removes nothing', async (_, harm) => {
  const world = await createWorld({ a: 'old' })
  await world.turn([edit('a', 'old', 'new'), write('b', 'made')])
  harm(blobOf(world, 'old'))
  await expect(take(world)).rejects.toThrow(/checkpoint of a is missing or damaged/)
  expect(world.tree().map(world.text)).toEqual(['new', 'made'])
  await take(world, 'undo', ['a'])
  expect(world.tree()).toEqual(['a'])
})

test('an undo mends the damaged copy of what it removes, so that it can be redone', async () => {
  const world = await createWorld()
  await world.turn([write('a', 'made')])
  fs.writeFileSync(blobOf(world, 'made'), 'mode')
  await take(world)
  await take(world, 'redo')
  expect(world.text('a')).toBe('made')
})

test.each([
  ['files', 'one\n', ['First', 'Second', 'Third'], /user undid/],
  ['conversation', 'three\n', ['First'], /keep changes that you made later: a, b/],
  ['both', 'one\n', ['First'], /rewound the conversation to this point\.(?! These).*user undid/],
])('a rewind takes back: %s', async (what, text, messages, heard) => {
  const world = await createWorld({ a: 'zero\n' })
  const { conversation } = await world.turn([edit('a', 'zero', 'one')], { text: 'First' })
  await world.turn([edit('a', 'one', 'two')], { in: conversation, text: 'Second' })
  await world.turn([edit('a', 'two', 'three'), write('b', 'b')], { in: conversation, text: 'Third' })
  const { undo, history, entries } = await world.core()
  const users = () => entries(conversation.id).filter(({ type }) => type === 'user')
  const { id } = users()[1]
  const rewindsTo = what === 'both' ? id : undefined
  const plan = await undo.planRewind(conversation.id, id)
  const { rewound } =
    what === 'conversation'
      ? { rewound: history.rewind(conversation.id, id) }
      : await undo.apply({ ...plan, undo: { ...plan.undo, rewindsTo } })
  expect(rewound?.text).toBe(what === 'files' ? undefined : 'Second')
  expect([world.text('a'), world.tree().includes('b')]).toEqual([text, what === 'conversation'])
  expect(users().map((entry) => entry.text)).toEqual(messages)
  await world.turn([], { in: conversation })
  expect(told(world)).toMatch(heard)
  if (what !== 'conversation') await take(world, 'redo')
  expect(world.tree().map(world.text)).toEqual(['three\n', 'b'])
})

describe.skipIf(process.platform === 'win32')('commands', () => {
  test('bytes, modes, links, empty folders and swaps come back exactly, and the rest keeps its times', async () => {
    const world = await createWorld({
      file: 'f',
      'folder/in/x': 'x',
      'tolink/x': 'y',
      kept: 'k',
      'gone/crlf': '\ufeffa\r\n',
    })
    world.put('gone/binary', Buffer.from([0, 255, 254, 10]), 0o444)
    world.put('run', '#!', 0o755)
    fs.mkdirSync(world.path('gone/empty'), 0o700)
    for (const name of ['link', 'tofolder', 'gone/link']) fs.symlinkSync('kept', world.path(name))
    const stamp = () => ['ino', 'mtimeMs', 'ctimeMs'].map((key) => fs.statSync(world.path('kept'))[key])
    const untouched = stamp()
    const after = await roundTrip(world, [
      shell('rm -rf gone file folder tolink tofolder link && mkdir -p file/in tofolder && echo 1 > file/in/x'),
      shell('echo 2 > folder && echo 3 > tofolder/x && ln -s file tolink && ln -s none link && chmod 600 run'),
    ])
    expect(after).toMatchObject({ run: 'file 600 #!', link: 'link none', tolink: 'link file' })
    await roundTrip(world, [shell('rm -r file folder; mkdir file; echo 1 > file/x; echo 2 > folder; chmod 700 gone')])
    await roundTrip(world, [shell('rm -r tolink tofolder; ln -s folder tolink; mkdir tofolder; echo 3 > tofolder/x')])
    expect(stamp()).toEqual(untouched)
  })

  test('.env, a large ignored file and a nested repository are covered, and .git is left alone', async () => {
    const world = await createWorld({
      '.gitignore': '.env\nbuild/\n*.big\n',
      '.gitattributes': '* text eol=lf\n',
      '.env': 'KEY=1\r\n',
      'build/out': 'built',
      'a.big': 'x'.repeat(2 ** 20 + 1),
      'inner/build/a': 'a\r\n',
    })
    for (const folder of ['.', 'inner']) world.git('init', folder)
    const repositories = () => ['.git', 'inner/.git'].map((name) => picture(world.path(name)))
    const before = repositories()
    await world.turn([shell('rm -r .env .gitignore build/out a.big inner/build')])
    const undone = await take(world)
    expect(undone.commands[0].paths).toEqual(expect.arrayContaining(['.env', '.gitignore', 'inner/build/a']))
    expect(world.bytes('a.big')).toHaveLength(2 ** 20 + 1)
    expect(['.env', 'inner/build/a'].map(world.text)).toEqual(['KEY=1\r\n', 'a\r\n'])
    expect([world.tree('build'), repositories()]).toEqual([['out'], before])
  })

  test('a moved file goes back with the later edit, and a new folder stays for what the user put in it', async () => {
    const world = await createWorld({ a: 'a\n', b: 'b\n' })
    await world.turn([call('move_path', { from: 'a', to: 'new/a' }), shell('mv b new/b')])
    for (const name of ['a', 'b', 'c']) world.put(`new/${name}`, `my ${name}\n`)
    const before = picture(world.root)
    await take(world)
    expect(world.tree()).toEqual(['a', 'b', 'new', 'new/c'])
    expect(['a', 'b'].map(world.text)).toEqual(['my a\n', 'my b\n'])
    await take(world, 'redo')
    expect(picture(world.root)).toEqual(before)
  })

  test('one that outlives its turn is compared at the turn’s end, and again when a later turn types into it', async () => {
    const world = await createWorld({ a: 'old', mine: 'old' })
    const asking = shell(`touch b; printf 'Go on? [y/n] '; read answer; rm a`)
    const { conversation, last, changedFiles } = await world.turn([asking])
    expect(changedFiles).toEqual(['b'])
    world.put('mine', 'saved between the turns')
    const [id] = /cmd-\d+/.exec(last)
    await world.turn([call('command_session', { id, action: 'write', input: 'y\n', wait: 30 })], { in: conversation })
    expect((await take(world)).commands[0].paths).toEqual(['a'])
    expect(uncovered(await take(world))).toContain('after the turn had ended')
    expect(world.tree().map(world.text)).toEqual(['old', 'saved between the turns'])
  })

  test('what another conversation’s tools write meanwhile is not the command’s, and what its commands do is doubtful under both', async () => {
    const world = await createWorld({ both: 'top\n1\n2\n3\nend\n', theirs: 'old' })
    const running = world.turn([shell(`touch started; ${waitFor('saved')}; echo more >> both`, { timeout: 50 })])
    await until(() => expect(world.tree()).toContain('started'))
    const other = await world.turn([edit('theirs', 'old', 'new'), edit('both', 'top', 'TOP'), shell('touch made')])
    world.put('saved', '')
    await running
    const { undo } = await world.core()
    const theirs = await undo.plan('undo', [other.entries[0].turn])
    expect([theirs.safeguards.doubtful, theirs.undo.commands[0].doubt]).toEqual([['made'], 'overlap'])
    expect((await preview(world)).safeguards.doubtful).toEqual(['both', 'made', 'saved', 'started'])
    await take(world)
    expect(world.tree().map(world.text)).toEqual(['TOP\n1\n2\n3\nend\n', 'new'])
    await take(world)
    expect(world.tree().map(world.text)).toEqual(['top\n1\n2\n3\nend\n', 'old'])
  })

  test('only a turn that may change files takes a snapshot, into a store for the user alone', async () => {
    const world = await createWorld({ a: 'old', other: 'secret' })
    await world.turn([shell('ls'), () => sleep(400)], { mode: 'ask' })
    expect([blobOf(world, 'secret'), join(world.home, 'blobs/snapshots')].filter(fs.existsSync)).toEqual([])
    await world.turn([
      () => until(() => expect(fs.readdirSync(join(world.home, 'blobs/snapshots'))).toHaveLength(1)).then(() => {}),
    ])
    const modes = [join(world.home, 'blobs'), blobOf(world, 'secret')].map((path) => fs.statSync(path).mode & 0o777)
    expect(modes).toEqual([0o700, 0o600])
  })

  test('a full store drops the oldest checkpoints', async () => {
    const world = await createWorld()
    world.configure({ undo: { storeMegabytes: 1 } })
    for (const name of ['a', 'b', 'c']) {
      world.put(name, name.repeat(400_000))
      await world.turn([shell(`rm ${name}`)])
    }
    await until(() => expect(fs.existsSync(blobOf(world, 'a'.repeat(400_000)))).toBe(false))
    const { bytes, limitBytes } = await (await world.core()).storeUse()
    expect([bytes > 800_000, bytes <= limitBytes, limitBytes]).toEqual([true, true, 2 ** 20])
    await take(world)
    await take(world)
    await expect(take(world)).rejects.toThrow(/checkpoint of a is missing/)
    expect(world.tree()).toEqual(['b', 'c'])
  })

  test('a project that is too large says so before the command runs, and its smaller files stay covered', async () => {
    const world = await createWorld({ big: 'x'.repeat(2 ** 21) })
    world.configure({ undo: { storeMegabytes: 1 } })
    const warned = []
    const onEvent = ({ entry }) => entry?.type === 'notice' && warned.push([say(entry.text), world.tree()])
    await world.turn([shell('touch made'), shell("sed -n 'w big' made"), write('a', 'a')], { onEvent })
    expect(warned).toEqual([[expect.stringContaining('larger than the checkpoint store'), ['big']]])
    expect(uncovered(await take(world))).toContain('did to big')
    expect(world.tree()).toEqual(['big'])
  })
})

test.skipIf(process.platform === 'win32')('a later command that changed only ignored files is named', async () => {
  const world = await createWorld({ '.gitignore': 'build/\n', 'build/old': '' })
  await world.turn([write('a.txt', 'a')])
  await world.turn([shell('touch build/new')])
  const { stdout, stderr } = await world.cli(['undo', '--dry-run'])
  expect(stdout + stderr).toMatch(/a\.txt.*Not covered.*touch build\/new/s)
})
