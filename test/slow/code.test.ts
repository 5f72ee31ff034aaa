import { execFileSync } from 'node:child_process'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { call, createWorld } from '../support/world'

const py = (code) => call('run_code', { language: 'python', code, timeout: 120 })

test.skipIf(process.platform === 'win32')(
  "plots come as images, from the project's virtual environment",
  { timeout: 300_000 },
  async () => {
    const world = await createWorld({ '.gitignore': '.venv\n' })
    execFileSync('python3', ['-m', 'venv', world.path('.venv')])
    execFileSync(world.path('.venv/bin/pip'), ['install', '--quiet', '--no-compile', 'matplotlib'])
    const { entries, last } = await world.turn([
      py('import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nplt.figure(figsize=(40, 10))'),
      py('import asyncio, sys\nawait asyncio.sleep(0, sys.prefix)'),
    ])
    const [drawn, next] = entries.filter(({ type }) => type === 'result')
    const sizes = await Promise.all(drawn.images.map(({ base64 }) => sharp(Buffer.from(base64, 'base64')).metadata()))
    expect(sizes.map(({ width }) => width)).toEqual([640, 1600])
    expect([next.images, last]).toEqual([undefined, `'${world.path('.venv')}'`])
  },
)
