// Real pyright and gopls, installed once into a cache folder. It needs npm and Go.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { call, createWorld, edit } from '../support/world'

const CACHE = join(tmpdir(), 'outrigger-test-language-servers')
const BIN = { pyright: join(CACHE, 'node_modules', '.bin'), gopls: join(CACHE, 'bin') }
const run = (program, args, env = {}) => execFileSync(program, args, { env: { ...process.env, ...env }, stdio: 'pipe' })

test.for([
  {
    name: 'pyright',
    install: () => run('npm', ['install', '--prefix', CACHE, 'pyright@1']),
    files: {
      'price.py': 'def total(n: int) -> int:\n    return n + 1\n',
      'main.py': 'from price import total\n\nx = total(1)\n',
    },
    end: 'py',
  },
  {
    name: 'gopls',
    install: () => run('go', ['install', 'golang.org/x/tools/gopls@v0.21.0'], { GOBIN: BIN.gopls }),
    files: {
      'go.mod': 'module shop\n\ngo 1.21\n',
      'price.go': 'package shop\n\nfunc total(n int) int {\n\treturn n + 1\n}\n',
      'main.go': 'package shop\n\nvar X = total(1)\n',
    },
    end: 'go',
  },
])('$name', async ({ name, install, files, end }) => {
  if (!fs.existsSync(BIN[name]) || fs.readdirSync(BIN[name]).length === 0) install()
  const world = await createWorld(files)
  world.configure({ shell: { env: { PATH: BIN[name] + delimiter + process.env.PATH } } })
  expect((await world.cli(['trust'])).code).toBe(0)
  const at = { path: `main.${end}`, line: 3, symbol: 'total' }
  const { results } = await world.turn([
    call('goto_definition', at),
    call('find_references', at),
    call('get_diagnostics'),
    edit(`price.${end}`, 'n + 1', 'missing + 1'),
    call('get_diagnostics', { path: `price.${end}` }),
    edit(`price.${end}`, 'missing + 1', 'n + 1'),
    call('rename_symbol', { ...at, new_name: 'sum' }),
  ])
  expect(results[0]).toContain('return n + 1')
  expect(results[1]).toMatch(/main\.\w+:3[^]*price\./)
  expect(results[2]).toContain('No errors')
  expect(results[3]).toMatch(/New errors:\n.*missing/)
  expect(results[4]).toMatch(/error: .*missing/)
  expect(results[5]).not.toMatch(/errors/)
  expect(world.text(`main.${end}`)).toContain('sum(1)')
})
