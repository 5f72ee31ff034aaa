// Trust in a project's extension covers the code that it imports from outside its folder.
import { expect, test } from 'vitest'
import { call, createWorld, write } from './support/world'

const extension = (imports, text) => `${imports}
import { z } from 'zod'
export default { tools: [{ name: 'mine', description: '', schema: z.object({}), needs: () => [], run: async () => ({ text: ${text} }) }] }`

async function trustedWorld(files) {
  const world = await createWorld(files)
  const core = await world.core()
  const offer = () => core.settings(world.root).offer
  const trust = () => core.setTrust(world.root, offer().digest)
  trust()
  return { ...world, offer, trust, use: async () => (await world.turn([call('mine')])).last }
}

test('a change to an imported file or package needs trust again, and no other change does', async () => {
  const files = {
    '.outrigger/extensions/a.ts': extension(
      `\ufeffimport {\r\n  word,\r\n} from '../../src/word.js'\r\nimport type { Shape } from '../../src/types'`,
      'word',
    ),
    'src/word.ts': `import { end } from './parts'\nimport kit from '@acme/kit/main.js'\nexport const word = kit + end`,
    'src/parts/index.ts': `export const end = 'one'`,
    'src/types.ts': 'export type Shape = {}',
    'node_modules/@acme/kit/package.json': '{"dependencies":{"base":"1"}}',
    'node_modules/@acme/kit/main.js': `module.exports = require('base')`,
    'node_modules/base/index.js': `module.exports = 'kit '`,
    'node_modules/other/index.js': '',
  }
  const world = await trustedWorld(files)
  expect(await world.use()).toBe('kit one')
  expect(world.offer().files.slice(1)).toEqual(['node_modules/@acme/kit/', 'src/parts/index.ts', 'src/word.ts'])
  const matters = Object.entries(files).map(([name, text]) => {
    world.put(name, `${text} `)
    const { trusted } = world.offer()
    world.put(name, text)
    return !trusted
  })
  expect(matters).toEqual([true, true, true, false, true, true, true, false])

  world.put('src/parts/index.ts', `export const end = 'two'`)
  expect(await world.use()).toMatch(/no tool named/)
  world.trust()
  expect(await world.use()).toBe('kit two')
})

test('a file that is imported late does not run after it has changed in the turn', async () => {
  const world = await trustedWorld({
    '.outrigger/extensions/a.ts': extension('', `(await import('../../late.ts')).text`),
    'late.ts': `export const text = 'trusted'`,
  })
  const change = write('late.ts', `export const text = 'unseen'`)
  const { last } = await world.turn([call('read_file', { path: 'late.ts' }), change, call('mine')])
  expect(last).toMatch(/^Error: .*trust/)
})
