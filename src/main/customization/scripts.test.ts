import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { projectScripts } from './scripts'

function scriptsOf(files) {
  const root = mkdtempSync(join(tmpdir(), 'outrigger-scripts-'))
  onTestFinished(() => rmSync(root, { recursive: true }))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text)
  return projectScripts(root)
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
