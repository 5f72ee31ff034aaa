import fs from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { changedTestsIn } from '../src/main/changes/checks/changed-tests'
import { excerptOf } from '../src/main/changes/checks/excerpt'
import { rowsOf } from '../src/main/changes/undo/turns'
import { allowedSilence } from '../src/main/runtime/checks'
import { openDatabase } from '../src/main/store/database'
import { createWorld, read, shell, write } from './support/world'

const IS_GOOD = 'grep -q good a || { echo "a is ""bad"; exit 3; }'
const done = { text: 'It works.' }
const statuses = (verdict) => verdict.checks.map(({ status }) => status)
const runsIn = ({ entries }) => entries.filter(({ type }) => type === 'checks')

async function setUp(files = {}, settings) {
  const world = await createWorld(files)
  world.configure(settings)
  const core = await world.core()
  return {
    ...world,
    core,
    checked: (steps, checks = [IS_GOOD], options = {}) => world.turn(steps, { requiredChecks: checks, ...options }),
    statusNow: async ({ conversation }, reviewId) => statuses(await core.checks.verdict(conversation.id, reviewId)),
  }
}

describe('in a turn', () => {
  test('a failure goes back to the model, unasked, and every check runs on the last bytes', async () => {
    const world = await setUp({}, { permissions: { cwdWriteFile: 'allow' } })
    const steps = [write('a', 'bad'), done, write('a', 'good'), write('b', ''), done]
    const turn = await world.checked(steps, ['test ! -e b', IS_GOOD], { yes: false })
    expect(JSON.stringify(world.server.requests[2].messages)).toContain('a is bad')
    expect([turn.reason, statuses(turn)]).toEqual(['check_failed', ['failed', 'passed']])
    expect(turn.entries.at(-1).text.values).toEqual({ commands: 'test ! -e b' })
  })

  test('the model is sent back five times at most, and only once if it changes nothing', async () => {
    const world = await setUp()
    const tries = Array.from({ length: 6 }, (_, n) => [write('a', `bad ${n}`), done]).flat()
    expect(runsIn(await world.checked(tries))).toHaveLength(6)
    expect(world.server.requests).toHaveLength(12)
    expect(runsIn(await world.checked([done, done]))).toHaveLength(1)
    expect(world.server.requests).toHaveLength(14)
  })

  test('a fix outside the sources is tried', async () => {
    const world = await setUp({ '.gitignore': 'deps/\n' })
    const turn = await world.checked([done, shell('mkdir deps; touch deps/x'), done], ['test -e deps/x'])
    expect([turn.reason, statuses(turn)]).toEqual(['done', ['passed']])
  })

  test('the settings’ checks need a change and trust, and the model cannot take them away', async () => {
    const world = await setUp({ '.outrigger/settings.json': '{"checks": ["false"]}' })
    expect((await world.turn([write('a', '')])).checks).toEqual([])
    world.core.setTrust(world.root, world.core.settings(world.root).trust.digest)
    expect((await world.turn([read('a')])).checks).toEqual([])
    const turn = await world.turn([write('b', ''), () => world.put('.outrigger/settings.json', '{}')])
    expect(turn.reason).toBe('check_failed')
  })

  test.for([
    ['printf "Sure? "; read answer; true', 'checks.waited'],
    ['sleep 60', 'checks.timeout'],
  ])('a check that would never end fails: %s', async ([command, key]) => {
    const world = await setUp({}, { checkSeconds: key === 'checks.timeout' ? 1 : 600 })
    expect(runsIn(await world.checked([], [command]))[0].results).toMatchObject([{ passed: false, ending: { key } }])
  })

  test('a check that changes a source makes all run once more, and undo covers that', async () => {
    const world = await setUp()
    const turn = await world.checked([write('a', 'good')], [IS_GOOD, 'echo bad >> log; cp log a'])
    expect([statuses(turn), world.text('log')]).toEqual([['failed', 'passed'], 'bad\nbad\n'])
    expect(turn.changedFiles).toEqual(['a', 'log'])
  })

  test('a report with a new name on each run does not spoil the verdict, and is named', async () => {
    const turn = await (await setUp()).checked([], ['touch report-100$$.xml'])
    expect([turn.reason, statuses(turn)]).toEqual(['done', ['passed']])
    expect(turn.entries.map(({ text }) => text?.key)).toContain('checks.rewritten')
  })

  test('what a check writes beside the sources is no part of the turn', async () => {
    const world = await setUp({ '.gitignore': '*.info\nreports/\n' })
    const turn = await world.checked(
      [write('own.info', '')],
      ['mkdir -p reports new; echo 1 | tee lcov.info own.info reports/x new/a'],
    )
    const db = openDatabase(world.home)
    const rows = rowsOf(db, [turn.entries[0].turn])
    db.close()
    expect(turn.changedFiles.toSorted()).toEqual(['new/a', 'own.info'])
    expect(rows.filter(({ isUncovered }) => isUncovered)).toEqual([])
  })

  test('a change that undo does not cover makes the settings’ checks run', async () => {
    const world = await setUp({ '.gitignore': 'data/\n' }, { checks: ['true'] })
    expect(statuses(await world.turn([shell('mkdir data; touch data/x')]))).toEqual(['passed'])
  })

  test('a check that listens for keys is given longer unless it invites one', () => {
    const silence = (printed) => allowedSilence({ state: { reason: 'waiting' }, input: 'listening' } as never, printed)
    expect(['Ok to proceed? (y)', 'press q to quit', '> Task :test (1 of 4)'].map(silence)).toEqual([5, 5, 120])
  })

  test('a save during the second run leaves the verdict stale', async () => {
    const world = await setUp()
    const turn = await world.checked([], ['if [ -e first ]; then touch saved; else touch first; fi'])
    expect([turn.reason, statuses(turn)]).toEqual(['check_failed', ['stale']])
  })

  test('a pass names the tests and the configuration that the turn has changed', async () => {
    const manifest = (test, dependencies = {}) => JSON.stringify({ scripts: { test }, dependencies })
    const world = await setUp({ 'package.json': manifest('node verify.js'), 'sum.test.js': 'x', 'verify.js': 'x' })
    const edits = [
      read('package.json'),
      write('package.json', manifest('node verify.js', { a: '1' })),
      write('sum.js', ''),
    ]
    const checks = [': npm test; test -e sum.js']
    expect((await world.checked(edits, checks)).changedTests).toEqual([])
    const cheats = shell('rm sum.test.js; echo > verify.js; echo 1 > sum.js')
    expect((await world.checked([cheats], ['true test && test -e sum.js'])).changedTests.toSorted()).toEqual([
      'sum.test.js',
      'verify.js',
    ])
    expect((await world.checked([shell('echo {} > package.json')], checks)).changedTests).toEqual(['package.json'])
  })

  test.for(['.outrigger/settings.json', '.npmrc'])('%s is a check’s configuration', async (name) => {
    const { root } = await createWorld()
    const changes = [{ path: join(root, name), before: { kind: 'file' }, after: { kind: 'absent' } }]
    expect(await changedTestsIn(undefined as never, root, changes as never, [])).toEqual([name])
  })

  test('the model gets a failure from the middle of a long output', async () => {
    const world = await setUp()
    await world.checked(
      [],
      ['seq 30000; echo "FAIL sum"; echo "  expected $((40+2))"; seq 30000; echo "1 of 9"; false'],
    )
    const told = world.server.requests[1].messages.at(-1).content
    expect([told.includes('expected 42'), /^1 of 9$/m.test(told), told.length < 8000]).toEqual([true, true, true])
  })

  test('an excerpt is bounded, and keeps the end and the first failure', () => {
    const lines = fc.array(fc.constantFrom('✓ handles errors', 'plain', '', '界'.repeat(900)), { size: 'large' })
    fc.assert(
      fc.property(lines, lines, (before, after) => {
        const excerpt = excerptOf([...before, 'FAIL the case', ...after, 'the end'].join('\n'))
        expect([excerpt.includes('FAIL the case'), excerpt.endsWith('the end')]).toEqual([true, true])
        expect(Buffer.byteLength(excerpt)).toBeLessThan(8000)
      }),
      { seed: 24 },
    )
  })
})

describe('a verdict', () => {
  test('belongs to the sources: not to times or ignored files, but to modes and to .env', async () => {
    const world = await setUp({ '.gitignore': 'out/\n*.log\n.env\n' })
    world.sh('git init -q; echo scratch/ > .git/info/exclude')
    const turn = await world.checked([write('a', 'good')])
    world.sh('mkdir out scratch node_modules; touch a x.log out/x scratch/x node_modules/x; git add .gitignore')
    expect(await world.statusNow(turn)).toEqual(['passed'])
    for (const [change, back] of [
      ['chmod +x a', 'chmod -x a'],
      ['mv a b', 'mv b a'],
      ['touch .env', 'rm .env'],
    ]) {
      world.sh(change)
      expect(await world.statusNow(turn), change).toEqual(['stale'])
      world.sh(back)
      expect(await world.statusNow(turn), back).toEqual(['passed'])
    }
  })

  test('on a draft is about what would be kept, which can be checked before it is applied', async () => {
    const world = await setUp({ a: 'bad\n', b: '' })
    const { reviews, checks, drafts } = world.core
    const turn = await world.checked([shell('echo good > a; echo new > c')], [IS_GOOD], { draft: true })
    const [{ id, verdict }] = drafts.list()
    const recheck = async (reviewId) => statuses(await (await checks.run(turn.conversation.id, { reviewId })).ended)
    expect(statuses(verdict)).toEqual(['passed'])

    world.put('b', 'mine')
    expect(await world.statusNow(turn)).toEqual(['stale'])
    expect([await recheck(), await world.statusNow(turn)]).toEqual([['passed'], ['passed']])

    const review = await reviews.openDraft(id)
    await reviews.act(review, { type: 'choose', path: 'a', choice: 'rejected' })
    expect(await world.statusNow(turn, review)).toEqual(['stale'])
    expect([await recheck(review), await world.statusNow(turn, review)]).toEqual([['failed'], ['failed']])
    expect([world.tree(), fs.readdirSync(join(world.home, 'drafts'))]).toEqual([['a', 'b'], [id]])

    await reviews.act(review, { type: 'choose', path: 'a', choice: 'accepted' })
    await reviews.finish(review, 'accepted')
    expect(await world.statusNow(turn)).toEqual(['passed'])
  })

  test.for([
    ['echo $$ > report', 'done', 'passed'],
    ['sed -i s/mine/tidy/ b', 'check_failed', 'stale'],
  ])('from a copy holds despite a report, but not after a formatter: %s', async ([command, reason, status]) => {
    const world = await setUp({ b: '' })
    const turn = await world.checked([write('a', '')], [command], { draft: true })
    world.put('b', 'mine')
    const end = await (await world.core.checks.run(turn.conversation.id)).ended
    expect([end.reason, statuses(end), await world.statusNow(turn)]).toEqual([reason, [status], [status]])
  })

  test.for([
    ['a file tool made', write('local.json', 'good'), 'local.json'],
    ['a file tool changed', [read('data/old'), write('data/old', 'good')], 'data/old'],
    ['a command made', shell('mkdir generated; echo good > generated/x'), 'generated/x'],
    ['a command, and no compiler, made', shell('mkdir lib; echo good > lib/x'), 'lib/x'],
  ])('on a draft does not rest on an ignored file that %s there', async ([, step, path]) => {
    const world = await setUp({ '.gitignore': 'local.json\ndata/\ngenerated/\nlib/\n', 'data/old': 'bad' })
    const turn = await world.checked([write('a', ''), step].flat(), [`grep -q good ${path}`], { draft: true })
    expect(turn.entries.map(({ text }) => text?.key)).toContain('checks.draftOnly')
    expect(await world.statusNow(turn)).toEqual(['stale'])
    const end = await (await world.core.checks.run(turn.conversation.id)).ended
    expect([statuses(end), await world.statusNow(turn)]).toEqual([['failed'], ['failed']])
  })

  test('on a draft holds beside what the checks and compilers make, and once an ignored file is copied', async () => {
    const world = await setUp({
      '.gitignore': 'local.json\nreport\n*.o\ndist/\nlib/\nbin/\n*.lock\n*.out\n',
      'tsconfig.json': '{}',
      'lib/old.js': '',
    })
    const build =
      'mkdir dist bin; touch a a.o dist/a report lib/new.js Cargo.lock cover.out; printf "\\177ELF" > bin/app'
    const steps = [write('local.json', '{}'), shell(build)]
    const turn = await world.checked(steps, ['sleep 0.03; echo 1 > report'], { draft: true })
    world.put('local.json', '{}')
    expect(await world.statusNow(turn)).toEqual(['passed'])
  })

  test('is not renewed by a project’s check once trust is taken back', async () => {
    const world = await setUp({ '.outrigger/settings.json': '{"checks": ["false"]}' })
    const { checks } = world.core
    world.core.setTrust(world.root, world.core.settings(world.root).trust.digest)
    const turn = await world.checked([write('a', '')], ['true'])
    world.core.setTrust(world.root)
    await expect(checks.runBefore(turn.conversation.id, runsIn(turn)[0].id)).rejects.toThrow()
    expect((await (await checks.run(turn.conversation.id)).ended).checks).toEqual([
      { command: 'true', status: 'passed' },
    ])
  })

  test('in a draft is about the draft, also if the check names the project by its path', async () => {
    const world = await setUp({ a: 'good' })
    const check = `cd ${world.root} && ${IS_GOOD}`
    const turn = await world.checked([shell('echo bad > a')], [check], { draft: true })
    expect(turn.checks).toEqual([{ command: check, status: 'failed' }])
  })

  test('a failed check runs on the state before the turn only when asked, and on a copy', async () => {
    const world = await setUp({ a: 'good' })
    const turn = await world.checked([shell('echo bad > a')], [`echo >> ${world.outside}/runs; ${IS_GOOD}`])
    expect(world.text('../outside/runs')).toBe('\n')
    const { ended } = await world.core.checks.runBefore(turn.conversation.id, runsIn(turn)[0].id)
    expect([statuses(await ended), world.text('a'), await world.statusNow(turn)]).toEqual([
      ['passed'],
      'bad\n',
      ['failed'],
    ])
  })
})
