import fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { revertsWork } from '../src/main/changes/draft/uncommitted'
import { withMarkers } from '../src/main/changes/draft/update'
import { createWorld, edit, read, shell, write } from './support/world'

/** Eight lines, of which `changed` replaces some by their number. */
const poem = (changed = {}) => Array.from({ length: 8 }, (_, n) => `${changed[n + 1] ?? `verse ${n + 1}`}\n`).join('')
const COMMIT = 'git init -q; git add .; git commit -qm start'

async function setUp(files = { a: poem() }, script = '') {
  const world = await createWorld(files)
  if (script) world.sh(script)
  const core = await world.core()
  const { drafts, undo } = core
  async function inDraft(steps, options) {
    const turn = await world.turn(steps, { draft: true, ...options })
    const { id, path } = turn.events.find(({ type }) => type === 'turn_start').draft
    return {
      ...turn,
      id,
      path,
      holds: async () => (await drafts.plan(id)).draft.holds.map(({ path, hold }) => `${hold} ${path}`),
      apply: async (except) => drafts.apply(id, await drafts.plan(id, except?.map(world.path))),
      left: async () => (await drafts.refresh(id)).changedFiles,
    }
  }
  const take = async (direction) => undo.apply(await undo.plan(direction, [undo.next(world.root, direction)]))
  return { ...world, core, drafts, inDraft, take }
}

describe('applying', () => {
  test('carries every kind of change, byte for byte, and an undo gives the work back to the draft', async () => {
    const world = await setUp({ a: `\ufeff${poem().replaceAll('\n', '\r\n')}`, 'old/tool': 'run\n', swap: 'file\n' })
    const script =
      'mv old/tool tool; chmod +x tool; rmdir old; rm swap; mkdir swap; printf "\\0\\1" > swap/bin; ln -s "$PWD/a" link'
    const draft = await world.inDraft([read('a'), edit('a', 'verse 8', 'last'), shell(script)])
    const before = world.tree()
    world.put('a', world.text('a').replace('verse 1', 'mine'))
    world.put('old/tool', 'run faster\n')
    expect(() => world.core.undo.next(world.root, 'undo')).toThrow()

    await draft.apply()
    expect(world.text('a')).toBe(`\ufeff${poem({ 1: 'mine', 8: 'last' }).replaceAll('\n', '\r\n')}`)
    expect(world.tree()).toEqual(['a', 'link', 'swap', 'swap/bin', 'tool'])
    expect([world.text('tool'), fs.statSync(world.path('tool')).mode & 0o100]).toEqual(['run faster\n', 0o100])
    expect(fs.readlinkSync(world.path('link'))).toBe(world.path('a'))
    expect(await draft.left()).toEqual([])

    await world.take('undo')
    expect([world.tree(), world.text('a').includes('mine')]).toEqual([before, true])
    expect(await draft.left()).toContain('a')
    await world.take('redo')
    expect(await draft.left()).toEqual([])
  })

  test('keeps a folder that the user has put something in, and makes one that they have removed', async () => {
    const world = await setUp({ 'one/a': 'a', 'two/b': 'b' })
    const draft = await world.inDraft([shell('rm -r one; echo c > two/c')])
    world.sh('echo mine > one/mine; rm -r two')
    await draft.apply()
    expect([world.tree(), await draft.left()]).toEqual([['one', 'one/mine', 'two', 'two/c'], []])
  })

  test('brings back an edit of an ignored file, and nothing that was built or logged', async () => {
    const files = { '.gitignore': '.env*\n*.log\n*.db\n', '.env': 'A=1\n', 'run.log': '', 'dev.db': '\0' }
    const world = await setUp(files, `${COMMIT}; echo notes > .git/info/exclude`)
    const build = 'echo out/ >> .gitignore; mkdir out logs; touch out/x logs/y.log notes .env.new'
    const draft = await world.inDraft([shell(`${build}; echo B=2 | tee -a .env run.log dev.db`)])
    expect(await draft.left()).toEqual(['.env', '.gitignore'])
    expect((await world.drafts.plan(draft.id)).draft.staying.toSorted()).toEqual(['.env.new', 'dev.db', 'notes', 'out'])
  })

  test('names what was written in an ignored folder, and brings it back once the folder is not ignored', async () => {
    const files = { '.gitignore': 'lib/\nbuild/\n', 'lib/old': 'old\n', 'lib/same': 'same\n', 'build/out': '' }
    const world = await setUp(files, COMMIT)
    const draft = await world.inDraft([shell('echo more | tee -a lib/old lib/new build/out'), write('build/run', 'x')])
    expect(await draft.left()).toEqual([])
    expect((await world.drafts.plan(draft.id)).draft.staying.toSorted()).toEqual(['build/run', 'lib/new', 'lib/old'])

    fs.writeFileSync(join(draft.path, '.gitignore'), '')
    expect(await draft.holds()).toEqual([])
    await draft.apply()
    expect(['lib/old', 'lib/new', 'build/run', 'build/out'].map(world.text)).toEqual(['old\nmore\n', 'more\n', 'x', ''])
    expect(await draft.left()).toEqual([])
  })

  test('leaves installed packages behind in a project without git', async () => {
    const world = await setUp({ a: poem(), 'node_modules/one/index.js': '1' })
    const install = 'mkdir -p node_modules/two env/bin; touch node_modules/two/index.js env/pyvenv.cfg env/bin/python'
    const draft = await world.inDraft([shell(`${install}; echo 2 | tee a node_modules/one/index.js`)])
    expect(await draft.left()).toEqual(['a'])
  })

  test('goes on after a folder has become a file', async () => {
    const world = await setUp({ 'swap/a': 'a' })
    const draft = await world.inDraft([shell('rm -r swap; echo file > swap')])
    await draft.apply()
    expect([world.text('swap'), await draft.left()]).toEqual(['file\n', []])
  })

  test('moves a relative link that leaves the project as it is', async () => {
    const world = await setUp(undefined, `ln -s ../elsewhere link; ${COMMIT}`)
    const draft = await world.inDraft([shell('mv link moved')])
    expect(await draft.holds()).toEqual([])
    await draft.apply()
    expect([fs.readlinkSync(world.path('moved')), await draft.left()]).toEqual(['../elsewhere', []])
  })

  test('an undo gives the work back to a draft that was applied twice at once', async () => {
    const world = await setUp()
    const { id, left } = await world.inDraft([shell('echo more >> a')])
    const plans = [await world.drafts.plan(id), await world.drafts.plan(id)]
    await Promise.all(plans.map((plan) => world.drafts.apply(id, plan)))
    await world.take('undo')
    expect([world.text('a'), await left()]).toEqual([poem(), ['a']])
  })

  test('a full store keeps what the draft started from', async () => {
    const world = await setUp({ a: poem(), bulk: 'x'.repeat(3_000_000) })
    world.configure({ undo: { storeMegabytes: 1 } })
    const draft = await world.inDraft([shell('sed -i "s/verse 8/last/" a')])
    await world.turn([write('other', 'y'.repeat(10))])
    await world.core.storeUse()
    world.put('a', poem({ 1: 'mine' }))
    await draft.apply()
    expect(world.text('a')).toBe(poem({ 1: 'mine', 8: 'last' }))
  })
})

describe('the user’s uncommitted work', () => {
  const DIRTY = `${COMMIT}; echo "my whole new ending" >> a; echo mine > notes; rm gone`

  test.for([
    ['git stash -qu', ['reversion a', 'reversion gone', 'removal notes']],
    ['git checkout -q a; echo "0 + 0" >> a', ['reversion a']],
    ['git clean -qf; echo other > notes', ['removal notes']],
    [': > notes', ['removal notes']],
    ['mv a b; echo more >> b; mv notes todo; echo more >> todo', []],
    ['mv a b; sed -i /ending/d b', ['removal a']],
    ['sed -i "s/my whole.*/0 + 0/" a; git status -s', []],
    ['rm -rf .git notes kept', ['removal notes']],
    ['sed -i "s/whole new/better/" a; mv notes notes.md; git rm -q kept', []],
    [`node -e "fs.writeFileSync('.mcp' + '.json', '{}')"`, ['protected .mcp.json']],
    [
      `node -e "fs.mkdirSync('.claude'); fs.writeFileSync('.claude/settings' + '.json', '{}')"`,
      ['protected .claude/settings.json'],
    ],
  ])('after %s', async ([command, expected]) => {
    const world = await setUp({ a: poem(), gone: 'gone\n', kept: 'kept\n' }, DIRTY)
    expect(await (await world.inDraft([shell(command)])).holds()).toEqual(expected)
  })

  test('is held back in a repository without a commit', async () => {
    const world = await setUp(undefined, 'git init -q')
    expect(await (await world.inDraft([shell('git clean -qf')])).holds()).toEqual(['removal a'])
  })

  test('includes an executable bit', async () => {
    const world = await setUp(undefined, `${COMMIT}; chmod +x a`)
    expect(await (await world.inDraft([shell('git reset -q --hard')])).holds()).toEqual(['reversion a'])
  })

  test('may be rewritten after a stash that was popped again', async () => {
    const world = await setUp({ a: poem(), gone: 'gone\n' }, DIRTY)
    const commands = ['git stash -qu', 'git stash pop -q', 'sed -i "s/my whole.*/0 + 0/" a; echo other > notes']
    expect(await (await world.inDraft(commands.map((command) => shell(command)))).holds()).toEqual([])
  })

  test.for([
    ['git stash -qu', ['reversion a', 'removal b']],
    ['sed -i /more/d a; rm b', []],
  ])('once the draft’s own is applied, after %s', async ([command, expected]) => {
    const world = await setUp(undefined, COMMIT)
    const draft = await world.inDraft([shell('echo more | tee -a a b')])
    await draft.apply()
    await world.turn([shell(command)], { in: draft.conversation })
    expect(await draft.holds()).toEqual(expected)
  })

  test('whatever else a draft changes, going back to the committed lines is noticed, and keeping the user’s is not', () => {
    const lineNumbers = fc.uniqueArray(fc.integer({ min: 1, max: 8 }), { minLength: 2, maxLength: 2 })
    fc.assert(
      fc.property(lineNumbers, fc.boolean(), ([mine, other], byGit) => {
        const texts = { committed: poem(), users: poem({ [mine]: 'mine' }) }
        expect(revertsWork({ ...texts, draft: poem({ [other]: 'agent' }) }, byGit)).toBe(true)
        expect(revertsWork({ ...texts, draft: poem({ [mine]: 'mine', [other]: 'agent' }) }, byGit)).toBe(false)
      }),
      { seed: 23 },
    )
  })
})

describe('the review', () => {
  async function reviewOf({ core: { reviews } }, { id: draftId, conversation }) {
    const id = await reviews.openDraft(draftId)
    const choose = async (choice, index) =>
      reviews.act(id, { type: 'choose', path: 'a', hunkId: (await reviews.text(id, 'a')).hunks[index].id, choice })
    return { id, choose, state: () => reviews.list(conversation.id)[0], finish: () => reviews.finish(id, 'accepted') }
  }

  test('what is rejected stays in the draft, and what is typed over is not taken back later', async () => {
    const world = await setUp()
    const draft = await world.inDraft([read('a'), write('a', poem({ 3: 'three', 5: 'five', 7: 'seven' }))])
    world.put('a', `top\n${poem()}`)
    const review = await reviewOf(world, draft)
    await review.choose('rejected', 1)
    await review.finish()
    expect(world.text('a')).toBe(`top\n${poem({ 3: 'three', 7: 'seven' })}`)
    expect((await world.drafts.diff(draft.id)).toString().match(/^[+-]\w.*/gm)).toEqual(['-verse 5', '+five'])

    const again = await reviewOf(world, draft)
    const text = `top\n${poem({ 3: 'three', 5: 'typed', 7: 'seven' })}`
    await world.core.reviews.act(again.id, { type: 'edit', path: 'a', version: 0, text })
    await again.finish()
    expect([world.text('a'), await draft.left()]).toEqual([text, []])
  })

  test('that another process has overtaken writes nothing, shows what is left, and loses no work to an undo', async () => {
    const world = await setUp()
    const draft = await world.inDraft([shell('echo more >> a; echo new > b')])
    const review = await reviewOf(world, draft)
    expect((await world.cli(['draft', 'apply', '--except', 'b'])).code).toBe(0)
    const applied = world.core.undo.next(world.root, 'undo')
    await expect(review.finish()).rejects.toThrow(/in the meantime/)
    expect([world.tree(), review.state().files.map(({ path }) => path)]).toEqual([['a'], ['b']])

    await review.finish()
    expect([world.text('a'), world.text('b')]).toEqual([`${poem()}more\n`, 'new\n'])
    await world.core.undo.apply(await world.core.undo.plan('undo', [applied]))
    expect([world.text('a'), await draft.left()]).toEqual([poem(), ['a']])
  })

  test('a conflict needs a choice, and rejecting it leaves it a conflict', async () => {
    const world = await setUp()
    const draft = await world.inDraft([read('a'), write('a', poem({ 2: 'agent', 7: 'seven' }))])
    world.put('a', poem({ 2: 'mine' }))
    const review = await reviewOf(world, draft)
    await expect(review.finish()).rejects.toThrow(/a needs a choice/)
    await review.choose('rejected', 0)
    await review.choose('accepted', 1)
    await review.finish()
    expect([world.text('a'), await draft.holds()]).toEqual([poem({ 2: 'mine', 7: 'seven' }), ['conflict a']])
  })

  test('keeps its choices when the draft goes on elsewhere, and its comments set the conversation going', async () => {
    const world = await setUp()
    const draft = await world.inDraft([read('a'), edit('a', 'verse 2', 'two')])
    const review = await reviewOf(world, draft)
    await review.choose('rejected', 0)
    await world.core.reviews.act(review.id, { type: 'comment', path: 'a', line: 2, text: 'Use a digit.' })
    await world.turn([write('b', 'b')], { in: draft.conversation })
    await reviewOf(world, draft)
    expect(review.state().files.map(({ choice }) => choice)).toEqual(['rejected', undefined])

    world.server.push(edit('a', 'two', '2'))
    await world.core.reviews.decline(review.id)
    await vi.waitFor(() => expect(world.text(join(draft.path, 'a'))).toBe(poem({ 2: '2' })), 20_000)
    expect([JSON.stringify(world.server.requests.at(-1)).includes('Use a digit.'), world.tree()]).toEqual([true, ['a']])
  })
})

describe('updating', () => {
  test('brings the folder’s changes in, and a conflict only with markers, which are never applied unasked', async () => {
    const world = await setUp({ a: poem(), b: poem(), c: 'c' })
    const draft = await world.inDraft([shell('sed -i "s/verse 2/agent/" a b')])
    world.put('a', poem({ 2: 'mine' }))
    world.put('b', poem({ 6: 'mine' }))
    world.sh('mv c d')
    expect(await world.drafts.update(draft.id)).toEqual({ updated: ['b', 'c', 'd'], marked: [], conflicts: ['a'] })
    expect([await draft.left(), await draft.holds()]).toEqual([['a', 'b'], ['conflict a']])

    expect((await world.drafts.update(draft.id, true)).marked).toEqual(['a'])
    expect(world.text(join(draft.path, 'a'))).toBe(poem({ 2: '<<<<<<< draft\nagent\n=======\nmine\n>>>>>>> folder' }))
    expect(await draft.holds()).toEqual(['markers a'])
    world.put(join(draft.path, 'a'), poem({ 2: 'both' }))
    await draft.apply()
    expect([world.text('a'), world.text('b')]).toEqual([poem({ 2: 'both' }), poem({ 2: 'agent', 6: 'mine' })])
  })

  test('markers lose no new line of either side', () => {
    const side = (word) =>
      fc
        .dictionary(fc.integer({ min: 1, max: 8 }).map(String), fc.constantFrom(word, `${word}\n${word} too`, 'same'))
        .map(poem)
    fc.assert(
      fc.property(side('agent'), side('mine'), (draft, folder) => {
        const count = (text, word) => text.split('\n').filter((line) => line.startsWith(word)).length
        const merged = withMarkers(poem(), draft, folder)
        expect([count(merged, 'agent'), count(merged, 'mine')]).toEqual([count(draft, 'agent'), count(folder, 'mine')])
      }),
      { seed: 23, numRuns: 300 },
    )
  })
})

describe('a draft’s life', () => {
  test('it outlives its conversation, and still knows what it has applied', async () => {
    const world = await setUp()
    const draft = await world.inDraft([write('b', 'b'), write('c', 'c')])
    await draft.apply(['c'])
    world.core.history.delete(draft.conversation.id)
    expect(await draft.left()).toEqual(['c'])
    await draft.apply()
    await world.take('undo')
    expect(world.tree()).toEqual(['a', 'b'])
  })

  test('it is cleared after a week with nothing to apply, and its conversation goes on in a fresh one', async ({
    onTestFinished,
  }) => {
    const world = await setUp()
    const clean = await world.inDraft([read('a')])
    const edited = await world.inDraft([])
    world.put(join(edited.path, 'by-hand'), 'mine')
    vi.setSystemTime(Date.now() + 8 * 24 * 3600 * 1000)
    onTestFinished(() => vi.useRealTimers())
    await world.drafts.tidy()
    vi.useRealTimers()
    expect([world.drafts.list().map(({ id }) => id), fs.existsSync(clean.path)]).toEqual([[edited.id], false])
    const next = await world.inDraft([write('b', 'b')], { in: clean.conversation, draft: undefined })
    expect([next.id === clean.id, await next.left(), world.tree()]).toEqual([false, ['b'], ['a']])
  })

  test('a stash, a side branch and a written ignored file are unapplied work, and build output is not', async () => {
    const world = await setUp({ a: poem(), '.gitignore': '*.local\nout/\n' }, `${COMMIT}; echo x >> a; git stash -q`)
    world.sh('git config user.name T; git config user.email t@example.com')
    const draft = await world.inDraft([shell('mkdir out; touch out/x b.local')])
    expect(await world.drafts.unappliedWork(draft.id)).toEqual([])
    const aside =
      'echo y >> a; git stash -q; git checkout -qb idea; git commit -qm idea --allow-empty; git checkout -q -'
    await world.turn([write('a.local', 'notes'), shell(aside)], { in: draft.conversation })
    expect(await world.drafts.unappliedWork(draft.id)).toEqual(['a.local', 'idea', 'stash@{0}'])
  })

  test('a stop while it is made leaves nothing', async () => {
    const world = await setUp()
    const stop = new AbortController()
    const { reason } = await world.turn([], { draft: true, signal: stop.signal, onEvent: () => stop.abort() })
    expect([reason, world.drafts.list(), fs.readdirSync(join(world.home, 'drafts'))]).toEqual(['stopped', [], []])
  })

  test('the command line prints a diff that git applies, and discards work only with --yes', async () => {
    const world = await setUp({ 'a "b"': 'one\r\ntwo', gone: 'x\n' }, COMMIT)
    const draft = await world.inDraft([
      shell(`printf 'one\\r\\n2\\n' > a*; rm gone; touch empty; echo new > 新; chmod +x 新`),
    ])
    fs.writeFileSync(join(world.outside, 'patch'), (await world.cli(['draft', 'diff'])).stdout)
    expect((await world.cli(['draft', 'discard'])).code).toBe(1)
    world.sh(`git apply ../outside/patch; diff -r -x .git . "${draft.path}"; test -x 新`)
    expect((await world.cli(['draft', 'discard', '--yes'], { cwd: draft.path })).code).toBe(0)
    expect(fs.readdirSync(join(world.home, 'drafts'))).toEqual([])
  })
})
