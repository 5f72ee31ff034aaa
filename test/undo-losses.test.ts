// Undo never removes a last copy, never guesses whose a change is, and leaves a state that makes sense.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { say } from '@shared/i18n'
import { openDatabase } from '../src/main/store/database'
import { smallDisk } from './support/small-disk'
import { picture, preview, take } from './support/undo'
import { call, createWorld, edit, GIT_USER, read, shell, write } from './support/world'

const until = (check) => vi.waitUntil(check, { timeout: 30_000, interval: 20 })
const REPOSITORY = 'git init -qb main; git add .; git commit -qm one;'
const OTHER_BRANCH =
  'git checkout -qb other; echo other > a; echo o > o; git add .; git commit -qm other; git checkout -q main;'
/** Files count as the user's by being older than the command, which a clock that moves in ticks must be able to show. */
const AGE = 'sleep 0.05'

async function project(setUp = '') {
  const world = await createWorld({
    '.gitignore': 'data*/\n!datasets/\nbuild/\nnode_modules/\n*.log\n',
    a: 'one\n',
    'data/results.csv': 'measurements\n',
    'data/raw/x.csv': 'raw\n',
    '../outside/contract': 'signed\n',
  })
  world.configure({ shell: { env: GIT_USER } })
  world.sh(`${setUp}\n${AGE}`)
  return world
}

const pictures = (world) => [world.root, world.outside].map((folder) => picture(folder))
const reasons = ({ safeguards }) => safeguards.staying.map(({ paths, reason }) => `${paths}: ${say(reason)}`).join('\n')
const python = (code) => `python3 -c "import os, shutil, sqlite3; ${code}"`

async function run(world, ...commands) {
  const { results } = await world.turn(commands.map((one) => (typeof one === 'string' ? shell(one) : one)))
  expect(results.filter((text) => /^(Error|This needs|Nothing was run)|exit code [1-9]/i.test(text))).toEqual([])
}

describe.skipIf(process.platform === 'win32')('undo', () => {
  test.each([
    ['mv data datasets'],
    ['mv data data2'],
    ['mv data old && mv old data3'],
    ['mv data/results.csv .'],
    ['mv data/results.csv data/raw/x.csv'],
    ['mv a data/'],
    ['mv src ../outside/', 'mkdir src; echo 1 > src/b'],
    ['mkdir docs && mv ../outside/contract docs/'],
    ['mv ../outside/contract a'],
    ['mv ../outside/contract . && sed -i s/signed/void/ contract'],
    ['mv data gone && rm -r gone'],
    ['mv web front', 'mkdir -p web/node_modules/x; echo 1 > web/a.js; echo 2 > web/node_modules/x/b.js'],
    [python("os.rename('data', 'datasets')")],
    [python("os.rename('data/raw/x.csv', 'x.csv')")],
    [python("os.rename('../outside/contract', 'contract')")],
    ['rm -rf data'],
    ['rm -rf build', 'mkdir -p build/docs; echo mine > build/docs/notes'],
    ['rm build/*.sh; echo x > build/notes', 'mkdir build; echo mine | tee build/notes build/release.sh'],
    ['git clean -qfdx', `${REPOSITORY} mkdir build; echo mine > build/notes`],
    ['echo x >> a; echo x > big', 'truncate -s 51M big'],
    ['dd if=a of=data/results.csv'],
    [
      'rm -rf data && mv data2 data',
      'mkdir -p data2/raw data2/more; echo new | tee data2/results.csv data2/raw/y data2/more/z',
    ],
    ['rm -rf data && mv build data', 'mkdir -p build/node_modules; echo new | tee build/x build/node_modules/y'],
    ['rm -r data', 'touch data/pyvenv.cfg'],
    ['rm -rf data && mkdir data && echo new > data/results.csv'],
    ['rm -f data/*.csv data/{raw,none}/x.csv'],
    ['cd data && rm -r raw'],
    ['D=data; rm -rf "$D"'],
    ['for f in data/*; do rm -r "$f"; done'],
    ['rm -rf "$(echo da)ta"'],
    ['sh -c "rm -r data"'],
    ['bash clean.sh', 'echo "rm -r data" > clean.sh'],
    ['rm ../outside/contract'],
    ['head -c2 data/results.csv > data/r.tmp && mv data/r.tmp data/results.csv'],
    ['t=$(mktemp); echo x > $t; mv $t data/results.csv'],
    ['for f in data/*.new; do mv "$f" "${f%.new}.csv"; done', 'echo new > data/results.new'],
    ['find in -type f -exec mv {} data/ \\;', 'mkdir in; echo new > in/results.csv'],
    ['cp -r in/. data/', 'mkdir in; echo new > in/results.csv'],
    ['cd "$(echo data)" && rm results.csv'],
    ['./clean', 'printf \'#!/bin/sh\\nrm -r "$(dirname $0)/data"\' > clean; chmod +x clean'],
    ['cat > c.sh <<EOF\nrm -r data\nEOF\nsh c.sh'],
    ['npm run clean', `echo '{ "scripts": { "clean": "rm -r data" } }' > package.json`],
    ['echo > .gitignore && git clean -qfd', REPOSITORY],
    ["rm 'data/[id]'/*.csv", "mkdir 'data/[id]'; echo 1 > 'data/[id]/x.csv'"],
    ['ls ../outside/* | xargs rm'],
    ['echo x > big', 'truncate -s 51M big'],
    ['rm -r ../outside/*'],
    ['find . -name "*.csv" -delete'],
    ['find data -type f -exec rm {} +'],
    ['find . -name x.csv | xargs rm'],
    ['git clean -qfdx', REPOSITORY],
    ['rm big', 'truncate -s 51M big'],
    ['mv big bigger', 'truncate -s 51M big'],
    ['truncate -s 51M a'],
    ['gzip old.log', 'seq 300000 > old.log'],
    ['gunzip -c ../outside/x.gz > x && rm ../outside/x.gz', 'echo x | gzip > ../outside/x.gz'],
    ['tar czf data.tgz data && rm -r data'],
    ['echo x > data/results.csv; sed -i s/raw/done/ data/raw/x.csv'],
    ['rm -rf lib', 'git init -q lib; cd lib; echo 1 > b; git add .; git commit -qm unpushed'],
    ['mkdir vendor && mv lib vendor/', 'git init -q lib; cd lib; echo 1 > b; git add .; git commit -qm unpushed'],
    ['rm -rf .git', REPOSITORY],
    ['rm -rf .git && git init -q', REPOSITORY],
    ['rm -r .git/refs/heads', REPOSITORY],
    ['sed -i s/1/2/ build/release.sh', `mkdir build; echo 1 > build/release.sh; ${REPOSITORY} git add -f build`],
    ['echo x > new; cp -p a copy; seq 3 | split -l1'],
    ['tar xf ../outside/x.tar', 'echo 1 > old; touch -d 2020-01-01 old; tar cf ../outside/x.tar old; rm old'],
    ['mkdir app && cd app && git init -q && echo 1 > main.rs'],
  ])('takes back all of: %s', async (command, setUp) => {
    const world = await project(setUp)
    const before = pictures(world)
    await run(world, command)
    const after = pictures(world)
    expect(after).not.toEqual(before)
    for (const direction of ['undo', 'redo', 'undo']) {
      expect(reasons(await preview(world, direction))).toBe('')
      await take(world, direction)
      expect(pictures(world)).toEqual(direction === 'undo' ? before : after)
    }
  })

  test.each([
    [
      'x',
      'python3 move.py',
      "echo x > ../outside/x; echo \"import os; os.rename('../out' + 'side/x', 'x')\" > move.py",
    ],
    [
      'x',
      'python3 move.py',
      "echo x > ../outside/x; echo \"import os, shutil; os.remove(shutil.copy2('../outside/x', 'x') and '../outside/x')\" > move.py",
    ],
    ['x', python("open('x', 'w').write(open('../outside/contract').read()); os.remove('../outside/contract')")],
    [
      'x',
      'python3 pack.py',
      "echo \"import os; open('x', 'w').write(open('data/raw/x.csv').read()); os.remove('data/raw/x.csv')\" > pack.py",
    ],
    ['x.zip', 'python3 pack.py', "echo \"import shutil; shutil.make_archive('x', 'zip', '../outside')\" > pack.py"],
    ['b', 'git stash pop', `echo 1 > b; ${REPOSITORY} echo stashed > b; git stash -q`],
    ['b', 'git stash apply; git stash drop', `${REPOSITORY} echo stashed > b; git stash -qu`],
    ['app/b', 'mkdir app && cd app && git init -q && echo 1 > b && git add . && git commit -qm one'],
  ])('leaves %s, says why, and takes back the rest of: %s', async (path, command, setUp) => {
    const world = await project(setUp)
    await run(world, command, edit('a', 'one', 'two'))
    const content = world.bytes(path)
    expect(reasons(await preview(world))).toContain(path)
    await take(world)
    expect([world.bytes(path), world.text('a')]).toEqual([content, 'one\n'])
  })

  test('after a loss, what has its size stays, and what echo made still goes', async () => {
    const world = await project()
    const script = python("p = 'da' + 'ta/results.csv'; open('a', 'a').write(open(p).read()); os.remove(p)")
    await run(world, 'echo x > new', write('copy', 'measurements\n'), write('other', 'x'), script)
    await take(world)
    expect([world.tree().filter((name) => !name.startsWith('data')), world.text('a')]).toEqual([
      ['.gitignore', 'a', 'copy'],
      'one\nmeasurements\n',
    ])
  })

  test('a job that a line leaves behind is covered until the turn ends', async () => {
    const world = await project()
    const before = picture(world.root)
    await run(
      world,
      '(until [ -e go ]; do sleep 0.05; done; rm -r data) &',
      'touch go; while [ -e data ]; do sleep 0.05; done',
    )
    await take(world)
    expect(picture(world.root)).toEqual(before)
  })

  test('the way back from a commit and a pull keeps what was uncommitted before them', async () => {
    const world = await project(`${REPOSITORY} ${OTHER_BRANCH} echo mine > mine`)
    await run(world, 'git add -A && git commit -qm wip && git pull -q --rebase . other')
    world.sh(/"(git .*?)"/.exec(await take(world).catch(String))[1])
    await take(world)
    expect(world.sh('git status -s; git log --format=%s')).toBe('?? mine\none\n')
  })

  test('a command of a version that recorded no origins: a write in place goes back, and an arrival stays', async () => {
    const world = await project()
    await run(world, 'echo two >> a; cp -p ../outside/contract b')
    const db = openDatabase(world.home)
    db.sql('UPDATE journal SET facts = NULL').run()
    db.close()
    await take(world)
    expect(['a', 'b'].map(world.text)).toEqual(['one\n', 'signed\n'])
  })

  test('a copy stays once its source is gone or is left out, also in a revert', async () => {
    const world = await project()
    await run(
      world,
      'cp ../outside/contract copy',
      'tar czf data.tgz data',
      'rm -r data',
      'mv a b',
      edit('b', 'one', 'two'),
    )
    fs.rmSync(world.path('../outside/contract'))
    const core = await world.core()
    const plan = await preview(world)
    for (const left of ['data', 'a']) {
      const picked = plan.changes.filter(({ path }) => !`${path}/`.startsWith(`${world.path(left)}/`))
      await expect(core.undo.apply(plan, picked)).rejects.toThrow(`only copy of ${left}`)
    }
    const revert = await core.undo.planRevert(core.conversation(plan.conversationId))
    for (const name of ['copy', 'data.tgz']) {
      const changes = revert.changes.filter(({ path }) => path === world.path(name))
      await expect(core.undo.assertSafe(world.root, revert.safeguards, changes)).rejects.toThrow(`${name} must be kept`)
    }
    await take(world, 'undo', ['data', 'a'])
    expect([world.tree(), world.text('b')]).toEqual([['.gitignore', 'b', 'copy', 'data.tgz'], 'one\n'])
  })

  test('a revert does not bring back a repository’s files without it', async () => {
    const world = await project('git init -q lib; echo 1 > lib/b')
    await run(world, 'rm -rf lib data')
    const core = await world.core()
    const { changes, safeguards } = await core.undo.planRevert(core.conversations(1)[0])
    expect(changes.map(({ path }) => path)).toEqual([world.path('lib/b')])
    expect(safeguards.staying.flatMap(({ paths }) => paths).sort()).toEqual([
      'data/raw/x.csv',
      'data/results.csv',
      'lib/.git',
      'lib/b',
    ])
    await expect(core.undo.assertSafe(world.root, safeguards, changes)).rejects.toThrow(/Only undoing the whole turn/)
  })

  test('a long command’s changes need --yes, for a redo too, and a quick one’s do not', async () => {
    const world = await project()
    const saving = until(() => fs.existsSync(world.path('../outside/started'))).then(() => world.put('mine', 'saved'))
    await run(
      world,
      'echo 1 > quick',
      'touch ../outside/started; sleep 2.1; until [ -e mine ]; do sleep 0.05; done; echo 1 > slow',
      call('move_path', { from: 'mine', to: 'moved' }),
    )
    await saving
    const before = pictures(world)
    expect(await world.cli(['undo'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/to moved, slow may not.*--yes/),
    })
    expect(pictures(world)).toEqual(before)
    expect((await world.cli(['undo', '--yes', '--except', 'moved'])).code).toBe(0)
    expect(['moved', 'quick', 'slow'].map((name) => fs.existsSync(world.path(name)))).toEqual([true, false, false])
    expect((await world.cli(['redo'])).code).toBe(1)
    expect((await world.cli(['redo', '--yes'])).code).toBe(0)
    expect(pictures(world)).toEqual(before)
  })

  test('what a command had done before a crash comes back, once confirmed', async () => {
    const world = await project()
    await run(world, 'echo 1 > earlier')
    const before = pictures(world)
    world.server.push(shell('echo 2 > earlier'), shell('rm -r a data; sleep 60'))
    const { child, done } = world.start(['run', '--yes', 'Go'])
    await until(() => !fs.existsSync(world.path('data')))
    child.kill('SIGKILL')
    await done
    expect(await world.cli(['undo'])).toMatchObject({ code: 1, stdout: expect.stringContaining('A crash cut it off') })
    expect((await world.cli(['undo', '--yes'])).code).toBe(0)
    expect(pictures(world)).toEqual(before)
    expect(fs.readdirSync(join(world.home, 'blobs/snapshots'))).toHaveLength(1)
  })

  test.each([
    ['rm -r node_modules', 'mkdir node_modules; touch node_modules/x'],
    ['python3 clean.py', 'echo "import shutil; shutil.rmtree(\'data/raw\')" > clean.py'],
    ['echo x > ../outside/new'],
    [python("open('da' + 'ta/results.csv', 'w').write('overwritten in place')")],
    ['git commit -qm two --allow-empty', REPOSITORY],
    ['git branch -qD old', `${REPOSITORY} git branch old`],
  ])('does not take an earlier turn in place of: %s', async (command, setUp) => {
    const world = await project(setUp)
    await world.turn([write('first', '1')], { text: 'First' })
    await world.turn([write('second', '2')], { text: 'Second' })
    await run(world, command)
    const { code, stderr } = await world.cli(['undo', '--yes'])
    expect([code, world.text('second')]).toEqual([1, '2'])
    const [, turn] = /"Second", run "outrigger undo --turn (\d+)"/.exec(stderr)
    expect((await world.cli(['undo', '--list'])).stdout).toMatch(
      new RegExp(`not covered.*\\n +${turn} .*Second\\n.*First`),
    )
    expect((await world.cli(['undo', '--turn', turn])).code).toBe(0)
    expect((await world.cli(['undo', '--turn', turn])).code).toBe(2)
    expect((await take(world)).turns[0].title).toBe('First')
  })

  test('passes over a test run, with its caches and temporary files', async () => {
    const world = await project(`${REPOSITORY} mkdir node_modules`)
    await world.turn([write('b', '1')], { text: 'Write' })
    const caches =
      'mkdir __pycache__ .ruff_cache .odd build node_modules/.vite; for d in .ruff_cache .odd; do echo "*" > $d/.gitignore; echo 1 > $d/x; done'
    await run(
      world,
      caches,
      'echo 2 > .ruff_cache/x; d=$(mktemp -d); touch $d/x; rm -rf $d; git status; git stash list',
    )
    const undone = await take(world)
    expect([undone.turns[0].title, undone.commands]).toEqual(['Write', []])
    expect(fs.existsSync(join(world.home, 'blobs/kept'))).toBe(false)
  })

  test('keeping leaves no second name on a file that stays, and none that stops gzip', async () => {
    const world = await project()
    await run(
      world,
      'rm -f data/none "$(echo none)"',
      'mv data/results.csv data/r.csv',
      'mv data/raw/x.csv . && gzip x.csv',
    )
    expect(fs.statSync(world.path('data/r.csv')).nlink).toBe(1)
  })

  test('what is kept does not count against the store, and expires', async () => {
    const world = await project('seq 400000 > data/big')
    world.configure({ undo: { storeMegabytes: 1 } })
    await run(world, 'rm -r data')
    await run(world, 'seq 100000 > b')
    await (await world.core()).storeUse()
    await take(world)
    expect((await preview(world)).changes.map(({ path }) => path)).toContain(world.path('data/big'))
    const kept = join(world.home, 'blobs/kept')
    fs.utimesSync(join(kept, fs.readdirSync(kept)[0]), 0, 0)
    await world.turn([])
    await until(() => !fs.existsSync(kept))
    await expect(take(world)).rejects.toThrow(/checkpoint of data.* is missing/)
  })

  test('only a person can let a file be overwritten that is too large to copy', async () => {
    const world = await project('truncate -s 2G data/huge; mkdir in; echo new > in/huge; echo new > in/results.csv')
    for (const command of ['echo x >> a; echo x > data/huge', 'cp in/* data', 'cp -r in/. data/'])
      expect((await world.turn([shell(command)])).last).toContain('lost for good')
    // Nothing of it is lost by an append or by a copy beside it, and a hard link keeps it when a new file takes its name.
    await run(world, 'echo x >> data/huge', 'cp in/results.csv data', 'install in/huge data/huge')
    const kept = fs.globSync(join(world.home, 'blobs/kept/*/*'))
    expect(kept.map((path) => fs.statSync(path).size)).toContain(2 ** 31 + 2)

    world.sh('truncate -s 2G data/huge')
    const { questions } = await world.turn([shell(': > data/huge')], { ask: () => ({ allow: true }), yes: true })
    expect([questions.length, world.text('data/huge')]).toEqual([1, ''])
  })

  test('does not count the bundles that a build replaces among a turn’s files', async () => {
    const world = await project('mkdir build; touch build/app-1.js')
    const rebuild = (hash) => shell(`rm -rf build; mkdir build; touch build/app-${hash}.js`)
    const namesAfter = async (steps) => {
      await world.turn(steps)
      const { undo, history } = await world.core()
      return (await history.changeOfTurn(undo.next(world.root, 'undo'))).names
    }
    expect(await namesAfter([write('b', ''), rebuild(2)])).toEqual(['b'])
    expect(await namesAfter([rebuild(3)])).toEqual(['app-2.js'])
  })

  test('brings back what a build does not make again, and asks nothing about the rest', async () => {
    const world = await project('mkdir build; echo old | tee build/one build/two build/three; echo mine > build/notes')
    const { changedFiles } = await world.turn([
      shell('rm -rf build; sleep 2.1; mkdir build; echo new | split - build/x; mv build/xaa build/one'),
      shell('echo new > build/two'),
    ])
    expect(changedFiles.sort()).toEqual(['build/notes', 'build/three'])
    expect(fs.globSync(join(world.home, 'blobs/kept/*/*'))).toHaveLength(2)
    world.put('build/three', 'new\n')
    expect((await preview(world)).safeguards.doubtful).toEqual([])
    await take(world)
    const texts = ['one', 'two', 'three', 'notes'].map((name) => world.text(`build/${name}`))
    expect(texts).toEqual(['new\n', 'new\n', 'new\n', 'mine\n'])
  })

  test('on another disk data is copied, and beyond the limit only a person can let it go', async ({ skip }) => {
    const world = await project()
    smallDisk(world.path('data'), '8m', skip)
    world.configure({ commands: { allow: ['rm'] } })
    world.sh('echo small > data/small; truncate -s 2G data/huge')
    await run(world, 'rm data/small')
    await take(world)
    expect(world.text('data/small')).toBe('small\n')

    const unattended = await world.turn([shell('rm data/huge')])
    expect([unattended.last, world.tree('data')]).toEqual([expect.stringContaining('lost for good'), ['huge', 'small']])
    const { questions } = await world.turn([shell('rm data/huge')], { ask: () => ({ allow: true }), yes: true })
    expect(questions.map((question) => [question.reasons.map(say), question.rules])).toEqual([
      [[expect.stringMatching(/data\/huge would be lost for good.*2048/)], undefined],
    ])
    await expect(take(world)).rejects.toThrow(/cannot be taken back.*data\/huge/)
  })

  test.each([
    ['git checkout -q other', 'git checkout main'],
    ['git merge -q other', 'git reset --keep '],
    ['git merge -q --no-ff --no-commit other', 'git merge --abort'],
    ['git merge -q --squash other', 'git reset'],
    ['git checkout -q --detach other', 'git checkout main'],
  ])('refuses after "%s", and names the way back', async (command, advice) => {
    const world = await project(`echo 1 > b; ${REPOSITORY} ${OTHER_BRANCH}`)
    await run(world, command, edit('b', '1', '2'))
    const before = picture(world.root)
    const { code, stderr } = await world.cli(['undo', '--yes'])
    expect([code, picture(world.root)]).toEqual([1, before])
    const [, wayBack] = /Go back with "(.*?)"/.exec(stderr)
    expect(wayBack).toContain(advice)
    world.sh(wayBack)
    await take(world)
    expect(world.sh('git status -sb')).toBe('## main\n')
  })

  test('uncommitted work that a hard reset destroyed comes back once HEAD has', async () => {
    const world = await project(`${REPOSITORY} echo two > a; git commit -qam two; echo mine > a`)
    await run(world, 'git reset -q --hard HEAD~')
    await expect(take(world)).rejects.toThrow(/git reset --keep/)
    world.sh('git reset -q --keep ORIG_HEAD')
    await take(world)
    expect(world.text('a')).toBe('mine\n')
  })

  test('refuses a clone, and takes back a turn that committed its own edits', async () => {
    const world = await project(REPOSITORY)
    await run(
      world,
      'git checkout -qb fix',
      edit('a', 'one', 'two'),
      'echo 1 > b && git add . && git commit -qm two',
      'git stash list',
    )
    await take(world)
    expect([world.text('a'), world.sh('git log -1 --format=%s')]).toEqual(['one\n', 'two\n'])
    await run(world, 'git clone -q . copy', write('c', 'c'))
    await expect(take(world)).rejects.toThrow(/cloned a repository into copy/)
    await take(world, 'undo', ['copy'])
    expect([fs.existsSync(world.path('c')), world.sh('git -C copy status -s')]).toEqual([false, ''])
  })

  test('a replaced repository comes back, the new one is set aside, and later work stops a redo', async () => {
    const world = await project(REPOSITORY)
    await run(world, 'rm -rf .git', 'git init -q && git add . && git commit -qm fresh')
    for (const direction of ['undo', 'redo', 'undo']) {
      await take(world, direction)
      expect(world.sh('git status -s; git log --format=%s')).toBe(direction === 'undo' ? 'one\n' : 'fresh\n')
    }
    expect(world.sh('git --git-dir .git-set-aside log --format=%s')).toBe('fresh\n')
    world.sh(`${AGE}; git branch later`)
    await expect(take(world, 'redo')).rejects.toThrow(/worked in since/)
  })

  test('a moved repository goes back with its later commits, or not at all', async () => {
    const world = await project('git init -q lib; cd lib; echo 1 > b; echo 1 > c; git add .; git commit -qm one')
    await run(world, 'mv lib vendor', write('d', 'd'))
    world.sh('cd vendor; echo 2 > b; git commit -qam two')
    expect((await preview(world, 'undo', ['vendor/c'])).changes.map(({ path }) => path)).toEqual([world.path('d')])
    await take(world)
    expect(world.sh('git -C lib status -s; git -C lib log -1 --format=%s')).toBe('two\n')
  })

  describe('a SQLite database', () => {
    const sql = (script, end = 'db.close()') =>
      python(`db = sqlite3.connect('dev.db', isolation_level=None); db.executescript('${script}'); ${end}`)
    const LEAVES_LOG = 'os._exit(0)'
    const SET_UP = `${sql('pragma journal_mode=wal; create table t(n)')}; ${sql('insert into t values (1)', LEAVES_LOG)}`
    const rows = (world) => world.sh(sql('', "print(db.execute('select group_concat(n) from t').fetchone()[0])")).trim()

    test('goes back with its log, but not while an idle program has it open', async () => {
      const world = await project(SET_UP)
      await run(world, sql('insert into t values (2)'))
      const holder = spawn(
        'python3',
        ['-c', "import sqlite3; db = sqlite3.connect('dev.db'); print(flush=True); input()"],
        { cwd: world.root },
      )
      onTestFinished(() => void holder.kill())
      await once(holder.stdout, 'data')
      await expect(take(world)).rejects.toThrow(`${holder.pid}) has the database dev.db open`)
      holder.stdin.end('\n')
      await once(holder, 'exit')
      await take(world)
      expect(rows(world)).toBe('1')
    })

    test.each([
      ['a log was begun since', sql('insert into t values (3)', LEAVES_LOG), [], '1,2,3'],
      ['its log is left out', '', ['dev.db-wal'], '1,2'],
    ])('stays whole if %s', async (_, later, except, expected) => {
      const world = await project(SET_UP)
      await run(world, read('a'), edit('a', 'one', 'two'), sql('insert into t values (2)'))
      world.sh(`${AGE}; ${later}`)
      await take(world, 'undo', except)
      expect([world.text('a'), rows(world)]).toEqual(['one\n', expected])
    })
  })
})
