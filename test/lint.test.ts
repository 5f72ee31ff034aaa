import { resolve } from 'node:path'
import { Linter } from 'eslint'
import { expect, test } from 'vitest'
import { boundaries } from '../scripts/lint/boundaries.js'
import { noCycle } from '../scripts/lint/no-cycle.js'

function problems(file: string, code: string): string {
  const config = {
    files: ['**/*.ts'],
    plugins: { own: { rules: { boundaries, noCycle } } },
    rules: { 'own/boundaries': 2, 'own/noCycle': 2 },
  } as Linter.Config
  const messages = new Linter().verify(code, config, resolve(import.meta.dirname, '../src', file))
  return messages.map(({ message }) => message).join()
}

test.each([
  ['main/store/a.ts', '../agent/a', /lies below/],
  ['main/tools/read/a.ts', '../../workspace/a', /only api/],
  ['main/tools/a.ts', 'node:fs/promises', /its context/],
  ['main/agent/a.ts', '../extensions/a', /Only app/],
  ['main/cli/a.ts', 'electron', /Only desktop/],
  ['shared/a.ts', 'path', /without Node/],
  ['renderer/a.ts', '../main/api/tool', /cannot import/],
  ['main/new/a.ts', 'zod', /LAYERS/],
  ['shared/i18n.ts', './errors', /A cycle/],
])('%s may not import %s', (file, target, problem) => {
  expect(problems(file, `import '${target}'`)).toMatch(problem)
})

test('imports may point down, and lazy ones follow the same order', () => {
  expect(problems('main/app/a.ts', "import '../extensions/a'; import '@shared/errors'; import 'node:fs'")).toBe('')
  expect(problems('main/api/a.ts', "import('../app/a')")).toMatch(/lies below/)
})
