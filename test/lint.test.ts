import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { Linter } from 'eslint'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import eslintConfig from '../eslint.config.js'
import { tool } from '../scripts/setup/run.js'

const root = resolve(import.meta.dirname, '..')
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'outrigger-lint-')))
afterAll(() => rmSync(folder, { recursive: true }))

function write(files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
}

describe('the import rules', () => {
  const cases = [
    ['main/store/up.ts', "import '../agent/a'", 'imports-point-down'],
    ['main/api/lazy.ts', "import('../agent/a')", 'imports-point-down'],
    ['main/api/typed.ts', "import type { A } from '../agent/a'", 'imports-point-down'],
    ['main/tools/read/own.ts', "import '../../workspace/a'", 'tools-import-only-api'],
    ['main/tools/files.ts', "import 'node:fs/promises'", 'tools-use-their-context'],
    ['main/extensions/pty.ts', "import 'node-pty'", 'tools-use-their-context'],
    ['main/app/extension.ts', "import '../extensions/a'", 'only-runtime-imports-extensions'],
    ['main/cli/window.ts', "import 'electron'", 'only-desktop-and-preload-import-electron'],
    ['shared/node.ts', "import 'path'", 'only-main-imports-node'],
    ['renderer/main.ts', "import '../main/agent/a'", 'own-code-or-shared-only'],
    ['main/new/a.ts', '', 'folder-missing-from-LAYERS'],
    ['main/app/typo.ts', "import './missing'", 'not-found'],
    ['shared/cycle-a.ts', "import type { A } from './cycle-b'", 'no-cycle'],
    ['main/runtime/down.ts', "import '../extensions/a'; import '@shared/a'; import 'node:fs'", undefined],
    ['main/desktop/window.ts', "import 'electron'", undefined],
    ['shared/lazy-a.ts', "import('./lazy-b')", undefined],
  ]
  let violations: { from: string; rule: { name: string; severity: string } }[]

  beforeAll(() => {
    write({
      ...Object.fromEntries(cases.map(([file, code]) => [`src/${file}`, code])),
      'src/main/agent/a.ts': '',
      'src/main/workspace/a.ts': '',
      'src/main/extensions/a.ts': '',
      'src/shared/a.ts': '',
      'src/shared/cycle-b.ts': "import type { B } from './cycle-a'",
      'src/shared/lazy-b.ts': "import './lazy-a'",
      'node_modules/electron/index.js': '',
      'node_modules/node-pty/index.js': '',
      'tsconfig.node.json': JSON.stringify({ compilerOptions: { paths: { '@shared/*': ['./src/shared/*'] } } }),
    })
    const [node, program] = tool('dependency-cruiser')
    const args = [program, 'src', '--config', join(root, '.dependency-cruiser.js'), '--output-type', 'json']
    violations = JSON.parse(spawnSync(node, args, { cwd: folder, encoding: 'utf8' }).stdout).summary.violations
  }, 120_000)

  test.each(cases)('%s with "%s" breaks %s', (file, _, name) => {
    const broken = violations.filter(({ from }) => from === `src/${file}`).map(({ rule }) => rule)
    expect(broken).toEqual(name ? [{ name, severity: 'error' }] : [])
  })
})

test.each([
  ['f({ ...{ a, b } })', 1],
  ['f(<A {...{ a, b }} />)', 1],
  ['const [a, b] = [x, y]', 1],
  ['f({ ...(x && { a }), ...b })', 0],
  ['const [a] = [...x]', 0],
  ['[a, b] = [b, a]', 0],
])('ESLint finds in %s %i problems, whichever file it is in', (code, count) => {
  const settings = eslintConfig.map(({ rules }) => rules?.['no-restricted-syntax']).filter(Boolean)
  expect(settings).not.toEqual([])
  for (const setting of settings) {
    const languageOptions = { parserOptions: { ecmaFeatures: { jsx: true } } }
    const messages = new Linter().verify(code, { languageOptions, rules: { 'no-restricted-syntax': setting } })
    expect(messages.map(({ ruleId }) => ruleId)).toEqual(Array(count).fill('no-restricted-syntax'))
  }
})
