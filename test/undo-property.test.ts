// The agent changes the first line of files, and moves and removes them. Between its calls, the user adds lines.
import fs from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { picture, take } from './support/undo'
import { call, createWorld, edit, read, shell, write } from './support/world'

const NAMES = ['a', 'b', 'sub/c']
const BY_AGENT = {
  toolEdit: (path, n) => [read(path), edit(path, 'head', `head ${n}`)],
  toolCreate: (path, n) => [write(`${path}.${n}/new`, `${n}\n`)],
  toolMove: (path, n, to) => [call('move_path', { from: path, to })],
  toolRemove: (path) => [read(path), call('remove_file', { path })],
  shellEdit: (path, n) => [shell(`sed -i.old 's/head/head ${n}/' ${path}`)],
  shellMode: (path) => [shell(`chmod +x ${path}`)],
  shellMove: (path, n, to) => [shell(`mv ${path} ${to}`)],
  shellRemove: (path) => [shell(`rm ${path}`)],
}
const kinds = fc.oneof(
  { weight: 3, arbitrary: fc.constantFrom(...Object.keys(BY_AGENT)) },
  { weight: 2, arbitrary: fc.constantFrom('userEdit', 'userEdit', 'userCreate') },
)
const actions = fc.array(fc.tuple(kinds, fc.constantFrom(...NAMES)), { minLength: 6, maxLength: 12 })

test.skipIf(process.platform === 'win32')(
  'undo leaves just the user’s work, and redo then gives all back',
  async () => {
    const world = await createWorld()
    const property = fc.asyncProperty(actions, async (list) => {
      for (const folder of [world.root, world.outside])
        for (const name of fs.readdirSync(folder)) fs.rmSync(`${folder}/${name}`, { recursive: true })
      // The folder outside gets the user's work alone.
      const twin = (name) => `${world.outside}/${name}`
      for (const name of NAMES) for (const path of [name, twin(name)]) world.put(path, `head\n${name}\n1\n2\n3\n`)
      const places = new Map(NAMES.map((name) => [name, name]))
      const steps = list.flatMap(([kind, name], n) => {
        const path = places.get(name)
        const to = `moved${n}`
        if (kind === 'userCreate') return () => [`mine${n}`, twin(`mine${n}`)].forEach((at) => world.put(at, 'mine\n'))
        if (!path) return []
        if (kind === 'userEdit')
          return () => [world.path(path), twin(name)].forEach((at) => fs.appendFileSync(at, `mine ${n}\n`))
        if (kind.endsWith('Move')) places.set(name, to)
        if (kind.endsWith('Remove')) places.delete(name)
        return BY_AGENT[kind](path, n, to)
      })
      const { results } = await world.turn([write('first', 'first\n'), ...steps])
      expect(results.filter((text) => text.startsWith('Error'))).toEqual([])
      const after = picture(world.root)
      for (const direction of ['undo', 'redo', 'undo']) {
        await take(world, direction)
        expect(picture(world.root)).toEqual(direction === 'undo' ? picture(world.outside) : after)
      }
    })
    await fc.assert(property, { seed: 7, numRuns: 15, endOnFailure: true })
  },
)
