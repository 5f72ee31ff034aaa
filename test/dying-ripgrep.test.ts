import { expect, test, vi } from 'vitest'
import { call, createWorld, search } from './support/world'

const program = vi.hoisted(() => ({ rgPath: '' }))
vi.mock('@vscode/ripgrep', () => program)

test
  .skipIf(process.platform === 'win32')
  .each(['kill -KILL $$', 'kill -TERM $$', 'exit 101', 'exit 2', 'echo rg: out of memory >&2; exit 2'])(
  'a ripgrep that ends by "%s" is an error',
  async (ending) => {
    const world = await createWorld({ a: 'x\n' })
    program.rgPath = world.path('../outside/rg')
    world.put(program.rgPath, `#!/bin/sh\n${ending}\n`, 0o755)
    const { results } = await world.turn([
      search('x'),
      search('x', { replace: 'y' }),
      call('find_files', { pattern: '*' }),
    ])
    for (const result of results) expect(result).toMatch(/^Error: The search failed/)
  },
)
