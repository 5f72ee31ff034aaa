import { describe, expect, test } from 'vitest'
import { say } from '@shared/i18n'
import { withLateOutcomes } from '@shared/outcomes'
import { openCore } from '../src/main/app'
import { textOf } from './support/model-server'
import { call, createWorld, edit, read, shell, write } from './support/world'

const summariesIn = (entries) =>
  withLateOutcomes(entries).flatMap(({ type, summary }) => (type === 'result' ? say(summary) : []))

describe('the change of a turn', () => {
  async function changeWith(steps, request) {
    const world = await createWorld({ a: 'one\ntwo\n', gone: 'x\ny\n' })
    const core = await world.core()
    const { conversation } = await world.turn(steps, request)
    const [turn] = core.history.changedTurns(conversation.id)
    return { core, turn, change: () => core.history.changeOfTurn(turn) }
  }

  test.each([false, true])('is net, and counts commands and sub-agents (in a draft: %s)', async (draft) => {
    const { change } = await changeWith(
      [
        read('a'),
        edit('a', 'one', '1'),
        edit('a', '1', 'ONE'),
        write('passing', 'p\n'),
        shell('rm gone passing; mkdir -p new/deep; seq 3 > new/deep/b'),
        call('subagent', { task: 'Write c.' }),
        write('c', 'c\n'),
      ],
      { draft },
    )
    expect(await change()).toMatchObject({ files: 4, lines: { added: 5, removed: 3 }, undoneFiles: 0 })
  })

  test('tells files of one name apart', async () => {
    const { change } = await changeWith(['src/b', 'test/b', 'src/c'].map((path) => write(path, 'x\n')))
    expect((await change()).names.toSorted()).toEqual(['c', 'src/b', 'test/b'])
  })

  test('follows an undo that leaves a file out, and its redo', async () => {
    const { core, turn, change } = await changeWith([write('b', 'b\n'), write('c', 'c\n')])
    await core.undo.apply(
      await core.undo.plan('undo', [turn]).then((plan) => ({ ...plan, changes: plan.changes.slice(1) })),
    )
    expect(await change()).toMatchObject({ files: 2, undoneFiles: 1 })
    await core.undo.apply(await core.undo.plan('redo', [turn]))
    expect(await change()).toMatchObject({ files: 2, lines: { added: 2, removed: 0 }, undoneFiles: 0 })
  })

  test('says when there is more than it can count', async () => {
    const { change } = await changeWith([shell('git init --quiet')])
    expect(await change()).toMatchObject({ files: 0, beyond: 'uncovered' })
  })
})

describe('a command that outlives its call', () => {
  test('has its end once that is known', async () => {
    const world = await createWorld()
    const waits = shell('until test -e go; do sleep 0.05; done; exit 3', { background: true })
    const { entries } = await world.turn([
      waits,
      () => world.put('go', ''),
      call('command_session', { id: 'cmd-1', action: 'read', wait: 30 }),
    ])
    expect(summariesIn(entries)).toEqual(['exit code 3', 'exit code 3'])
  })

  test('does not run after a restart, and the model hears that once', async () => {
    const world = await createWorld()
    world.server.push(shell('sleep 300', { background: true }))
    const first = await openCore(world.home)
    const started = await first.turns.start({ in: first.openProject(world.root), text: 'Serve.', yes: true })
    await started.ended.finally(first.close)

    const core = await world.core()
    const { id } = started.conversation
    expect(summariesIn(core.entries(id))).toEqual(['ran in the background'])
    await world.turn([call('list_files')], { in: core.conversation(id) })
    const told = world.server.requests.at(-1).messages.map(textOf).join()
    expect(told.match(/cmd-1 \(sleep 300\) was started before a restart/g)).toHaveLength(1)
  })
})

test('a call that the model got wrong is shown without the name of a tool', async () => {
  const world = await createWorld()
  const { entries } = await world.turn([[call('read_file'), call('no_such_tool')]])
  const shown = entries.flatMap(({ type, title, summary }) => (type === 'result' ? [say(title), say(summary)] : []))
  expect(shown).toHaveLength(4)
  expect(shown.join()).not.toContain('_')
})

test('the note of a refusal is kept as the user’s', async () => {
  const world = await createWorld()
  const { entries } = await world.turn([shell('touch a')], { ask: () => ({ allow: false, note: 'Use npm.' }) })
  expect(entries.find(({ type }) => type === 'result').remarks).toEqual({ note: 'Use npm.', comments: [] })
})
