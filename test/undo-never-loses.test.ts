// Tool edits, commands, the user's saves, crashes and undos in any order, over covered, ignored and outside paths.
// Every line that the user wrote is unique. An undo or a redo must leave each line that it found, unless it is the
// redo of a removal, and once everything is undone every line must be there.
import fs from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { picture, preview } from './support/undo'
import { call, createWorld, edit, shell } from './support/world'

const PLACES = ['.', 'src', 'data', '../outside']
const pythonRename = (from, to) =>
  `python3 -c "import os; os.rename(*[p.replace('|', '/') for p in ('${from}', '${to}')])"`
const hidden = (path) => path.replaceAll('/', '|')

/** Each gives the calls of one step on the file `path`. `to` is a free path. */
const STEPS = {
  toolEdit: (path, to, n) => [edit(path, 'top', `top ${n}`)],
  toolMove: (path, to) => [call('move_path', { from: path, to })],
  toolRemove: (path) => [call('remove_file', { path })],
  sed: (path, to, n) => [shell(`sed -i '1i agent ${n}' ${path}`)],
  move: (path, to) => [shell(`mv ${path} ${to}`)],
  remove: (path) => [shell(`rm ${path}`)],
  copyThenRemove: (path, to) => [shell(`cp ${path} ${to}`), shell(`rm ${path}`)],
  renameFolder: (path, to, n) => [shell(`mv data kept${n} && mkdir data`)],
  emptyFolder: () => [shell('find data -type f -delete')],
  // Nothing in the command says which paths it moves.
  hiddenMove: (path, to) => [shell(pythonRename(hidden(path), hidden(to)))],
}
const REMOVALS = ['toolRemove', 'remove', 'emptyFolder']

const step = fc.record({
  kind: fc.constantFrom(...Object.keys(STEPS)),
  file: fc.nat(20),
  place: fc.constantFrom(...PLACES),
})
const action = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      type: fc.constant('turn'),
      steps: fc.array(step, { minLength: 1, maxLength: 3 }),
      saves: fc.boolean(),
    }),
  },
  { weight: 1, arbitrary: fc.record({ type: fc.constant('crash'), file: fc.nat(20) }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('save'), file: fc.nat(20) }) },
  { weight: 4, arbitrary: fc.record({ type: fc.constantFrom('undo', 'undo', 'redo') }) },
)

async function play(actions) {
  const world = await createWorld({ '.gitignore': 'data/\n' })
  const { undo } = await world.core()
  const written = []
  let count = 0
  let hasRemoved = false

  const files = () =>
    [
      ['.', picture(world.root)],
      ['../outside', picture(world.outside)],
    ].flatMap(([base, found]) =>
      Object.entries(found).flatMap(([name, state]) =>
        state.startsWith('file') && name !== '.gitignore' ? { path: `${base}/${name}`, state } : [],
      ),
    )
  const isFile = (path) => fs.statSync(world.path(path), { throwIfNoEntry: false })?.isFile()
  const present = () => written.filter((line) => files().some(({ state }) => state.includes(line)))
  const pick = (index) =>
    files()
      .map(({ path }) => path)
      .sort()[index % files().length]
  function save(path) {
    written.push(`mine ${++count}\n`)
    if (!fs.existsSync(world.path(path))) world.put(path, 'top\n1\n2\n3\n')
    fs.appendFileSync(world.path(path), written.at(-1))
  }

  /** As a careful user: what collides with their work, or is their own save after a crash, is left out. */
  async function takeBack(direction, turn) {
    const plan = (except) =>
      turn ? undo.plan(direction, [turn], except.map(world.path)) : preview(world, direction, except)
    let planned
    for (let except = []; !planned;) {
      const proposed = await plan(except)
      const mine = proposed.undo.commands.flatMap(({ doubt, paths }) => (doubt === 'crash' ? paths.filter(isFile) : []))
      const more = [...proposed.undo.conflicts, ...mine]
      if (more.length === 0) planned = proposed
      except = [...except, ...more]
    }
    await undo.apply(planned)
  }
  async function tryTakeBack(direction, turn) {
    const before = present()
    await takeBack(direction, turn).catch((error) =>
      expect(error.message).toMatch(/No turn|nothing to redo|cannot be taken back/),
    )
    if (direction === 'undo' || !hasRemoved) expect(present()).toEqual(expect.arrayContaining(before))
  }

  for (const place of PLACES) for (const name of ['a', 'b']) save(`${place}/${name}`)
  for (const { type, file, steps, saves } of actions) {
    // A file's age is told by a clock that moves in ticks.
    await sleep(30)
    if (files().length === 0) break
    if (type === 'save') save(pick(file))
    else if (type === 'crash') {
      const path = pick(file)
      hasRemoved = true
      world.server.push(shell(`rm ${path}; sleep 60`))
      const { child, done } = world.start(['run', '--yes', 'Go'])
      await vi.waitUntil(() => !fs.existsSync(world.path(path)), { timeout: 30_000, interval: 10 })
      child.kill('SIGKILL')
      await done
      save(`saved${count}`)
    } else if (type === 'turn') {
      hasRemoved ||= steps.some(({ kind }) => REMOVALS.includes(kind))
      const lazily =
        ({ kind, file: index, place }) =>
        async () => {
          await sleep(30)
          if (files().length === 0) return { text: 'Nothing is left.' }
          if (saves) save(pick(index + 1))
          fs.mkdirSync(world.path(place), { recursive: true })
          return STEPS[kind](pick(index), `${place}/new${++count}`, count)
        }
      await world.turn(steps.map(lazily))
    } else await tryTakeBack(type)
  }
  for (const { id, state } of undo.list(world.root)) if (state !== 'undone') await tryTakeBack('undo', id)
  return { present: present(), written }
}

test.skipIf(process.platform === 'win32')(
  'no content of the user’s is ever absent after an undo',
  { timeout: 300_000 },
  async () => {
    const property = fc.asyncProperty(fc.array(action, { minLength: 6, maxLength: 10 }), async (actions) => {
      const { present, written } = await play(actions)
      expect(present).toEqual(written)
    })
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 19),
      numRuns: Number(process.env.RUNS ?? 8),
      endOnFailure: true,
    })
  },
)
