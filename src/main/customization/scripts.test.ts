import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { projectScripts } from './scripts'
import { suggestedChecks } from './suggested-checks'

function scriptsOf(files, find = projectScripts) {
  const root = mkdtempSync(join(tmpdir(), 'outrigger-scripts-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), text)
  }
  return find(root)
}

const scripts = { pretest: 'tsc', test: 'vitest', lint: 'eslint .', deploy: 'ship', 'test:a; rm x': 'no' }
const manifest = JSON.stringify({ scripts })

test.each([
  [{ 'package.json': manifest }, ['npm test', 'npm run lint']],
  [{ 'package.json': manifest, 'pnpm-lock.yaml': '' }, ['pnpm test', 'pnpm lint']],
  [{ 'package.json': JSON.stringify({ scripts, packageManager: 'bun@1' }) }, ['bun run test', 'bun run lint']],
  [{ 'package.json': '{ broken', 'go.mod': 'module a' }, ['go test', 'go vet', 'go build']],
  [{ 'Cargo.toml': '[package]' }, ['cargo test', 'cargo clippy', 'cargo build']],
  [{ 'pyproject.toml': '[tool.pytest]', 'uv.lock': '' }, ['uv run pytest']],
])('finds the commands of %j', (files, commands) => {
  expect(scriptsOf(files).map(({ command }) => command)).toEqual(commands)
})

test('says all that a script would run', () => {
  expect(scriptsOf({ 'package.json': manifest })[0].runs).toBe('tsc\nvitest')
  expect(scriptsOf({ Makefile: 'build := 1\r\ntest: all\r\n\t./a\r\n\r\n\t./b\r\nclean:\r\n\trm a\r\n' })).toEqual([
    { command: 'make test', runs: 'test: all\n\t./a\n\t./b' },
  ])
})

const withScripts = (scripts, more) => ({ 'package.json': JSON.stringify({ scripts, ...more }) })

test.each([
  [{ 'package.json': manifest }, ['npm test -- --run', 'npm run lint']],
  [
    { ...withScripts({ 'test:unit': 'vitest run', test: 'react-scripts test', check: 'tsc' }), 'yarn.lock': '' },
    ['yarn test --watchAll=false', 'yarn run check', 'yarn test:unit'],
  ],
  [withScripts({ test: 'jest --watch', 'test:ci': 'jest --watch=false', 'lint:fix': 'eslint' }), ['npm run test:ci']],
  [withScripts({ test: 'npm run unit && npm test', unit: 'vitest', types: 'tsc -w', build: 'tsc' }), []],
  [
    {
      ...withScripts({ test: 'echo no test specified' }, { devDependencies: { typescript: '5' } }),
      'tsconfig.json': '{}',
    },
    ['npx --no-install tsc --noEmit'],
  ],
  [
    { 'go.mod': 'module a', Makefile: 'check:\n\ta\ntest-watch:\n\tb' },
    ['make check', 'go test ./...', 'go vet ./...'],
  ],
  [
    { 'pyproject.toml': '[tool.pytest]\n[tool.mypy]', 'ruff.toml': '', '.venv/pyvenv.cfg': '' },
    ['pytest', 'ruff check', 'mypy .'].map((tool) => expect.stringMatching(`^.venv/.*python.* -m ${tool}$`)),
  ],
])('suggests checks that end by themselves for %j', (files, commands) => {
  expect(scriptsOf(files, suggestedChecks).map(({ command }) => command)).toEqual(commands)
})
