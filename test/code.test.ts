// Real kernels, through whole turns.
import fs from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { createFrameFilter } from '../src/main/terminal/frames'
import { isRunning, until } from './support/terminal'
import { call, createWorld } from './support/world'

const js = (code, timeout) => call('run_code', { language: 'javascript', code, timeout })
const py = (code, timeout) => call('run_code', { language: 'python', code, timeout })

async function expectResults(world, pairs, options) {
  const { results } = await world.turn(
    pairs.map(([step]) => step),
    options,
  )
  expect(results).toEqual(
    pairs.map(([, wanted]) => (wanted instanceof RegExp ? expect.stringMatching(wanted) : wanted)),
  )
  return results
}

test('frames are found however the output is split', () => {
  const raw = Buffer.from('é\x1b[1m\n\x1b]7770;png:QUJD\x07open\x1b]7770;ok\x07')
  fc.assert(
    fc.property(fc.array(fc.nat(raw.length)), (cuts) => {
      const words = []
      const filter = createFrameFilter((word) => words.push(word))
      const parts = [0, ...cuts.sort((a, b) => a - b)].map((at, index, all) => filter(raw.subarray(at, all[index + 1])))
      expect([Buffer.concat(parts).toString(), words]).toEqual(['é\x1b[1m\nopen\r\n', ['png:QUJD', 'ok']])
    }),
    { seed: 1 },
  )
})

describe.skipIf(process.platform === 'win32')('run_code', () => {
  test('JavaScript', async () => {
    const world = await createWorld({ 'a.cjs': 'exports.n = 3', 'b.mjs': 'export default 4; export const m = 5' })
    await expectResults(world, [
      [js('let x = await Promise.resolve(1); const fs = 2; process.stdout.write("é"); undefined'), /\né$/],
      [js('let x = 2; const fs = 3; ({ x })'), '{ x: 2 }'],
      [js('require("./a.cjs").n + (await import("./b.mjs")).m'), '8'],
      [
        js(
          'import four, {\n m as five } from "./b.mjs"\nimport * as p from "node:path"\n;[four, five, p.sep, "import(a)"]',
        ),
        "[ 4, 5, '/', 'import(a)' ]",
      ],
      [
        js('function f() {\n throw new Error("boom") }\nf()'),
        /^Error: Uncaught Error: boom\n +at f \(call-5:2:8\)\n.*call-5:3:1$/,
      ],
      [js('1 +\n)'), /^Error:.*SyntaxError.*\n.*call-6:2:1/],
      [js('Promise.reject(new Error("late")); 1n'), /1n\n.*late/],
      [
        js('[require("fs").readFileSync(0, "utf8"), await process.stdin.toArray(), process.env.ELECTRON_RUN_AS_NODE]'),
        "[ '', [], undefined ]",
      ],
      [js(`"${'a'.repeat(100_000)}".length`), '100000'],
      ...[
        'for (;;);',
        'await new Promise((go) => setTimeout(go)); for (;;);',
        'await new Promise(() => {})',
        'for (;;) await 0',
        'for (;;) console.log(1)',
      ].map((loop) => [js(loop, 0.3), /^Error: Timed out.*\nIts variables are kept/]),
      [
        js(
          'v8.setFlagsFromString("--expose-gc"); setTimeout(vm.runInNewContext("gc"), 20); await new Promise(() => {})',
          0.5,
        ),
        /variables are kept/,
      ],
      [js('x'), '2'],
      [js('process.exit(3)'), /^Error:.*exited with code 3.*state is gone.*\n\(no output\)$/],
      [js('typeof x'), /restarted[^]*'undefined'/],
    ])
  })

  test('JavaScript can still print after an interrupt in the middle of a write', async () => {
    const world = await createWorld()
    // The loop stands for the moment at which an interrupt ends code that prints without pause.
    const stall = (stream) =>
      `{ const { prototype } = require('tty').WriteStream
       prototype._write = () => { delete prototype._write; for (;;); }
       process.${stream}.write('.') }`
    await expectResults(world, [
      [js('let x = 2'), expect.anything()],
      [js(stall('stdout'), 0.3), /^Error: Timed out.*\nIts variables are kept/],
      [js(stall('stderr'), 0.3), /^Error: Timed out.*\nIts variables are kept/],
      [js('console.log(x); console.error(x + 1)'), /2\n3$/],
    ])
  })

  test('Python', async () => {
    const world = await createWorld({ 'token.py': 'raise Exception()', 'mine.py': 'n = 3' })
    const results = await expectResults(world, [
      [py('import mine\r\nx = mine.n\r\nprint("é", end="")'), /\né$/],
      [py('def f():\n  1 / 0\nf()'), /^Error: Traceback.*\n.*<call 2>", line 3[^]*1 \/ 0[^]*ZeroDivisionError/],
      [py('input()'), /^Error:[^]*EOFError/],
      [py('for i in range(100000): print(i)'), /^0\n[^]*99999\nFull output: /],
      [py('while True: pass', 0.3), /^Error: Timed out.*\nIts variables are kept/],
      [py(`len("${'a'.repeat(100_000)}") + x`), '100003'],
      [py('import signal\nsignal.signal(2, signal.SIG_IGN)\nwhile True: pass', 0.3), /had to be ended/],
      [py('import os; os.getpid()'), /state is gone.*\n\d+$/],
    ])
    expect(fs.readFileSync(results[3].split('Full output: ')[1], 'utf8')).toContain('\n50000\r\n')
    await (await world.core()).close()
    expect(isRunning(Number(results.at(-1).split('\n')[1]))).toBe(false)
  })

  test('a missing Python is named', async () => {
    const world = await createWorld()
    world.configure({ shell: { env: { PATH: world.outside } } })
    await expectResults(world, [[py('1'), /^Error: Python was not found/]])
  })

  test('the approval shows the code, and Stop keeps the variables', async () => {
    const world = await createWorld()
    const code = 'x = 7\nopen("began", "w")\nwhile True: pass'
    const stop = new AbortController()
    void until(() => fs.existsSync(world.path('began'))).then(() => stop.abort())
    const { questions, conversation } = await world.turn([py(code)], {
      ask: () => ({ allow: true }),
      signal: stop.signal,
    })
    expect(questions.map(({ subject }) => subject)).toEqual([{ kind: 'text', text: code }])
    await expectResults(world, [[py('x'), '7']], { in: conversation })
  })

  test('undo takes back what code wrote', async () => {
    const world = await createWorld({ a: 'old' })
    await world.turn([py('open("a", "w").write("new")'), py('open("b", "w").close()')])
    expect([world.tree(), world.text('a')]).toEqual([['a', 'b'], 'new'])
    // Starting the kernel can take long enough to make the change doubtful.
    await world.cli(['undo', '--yes'])
    expect([world.tree(), world.text('a')]).toEqual([['a'], 'old'])
  })

  test.runIf(process.platform === 'linux')(
    'turning the sandbox on confines the kernels, which then run unasked',
    async () => {
      const world = await createWorld()
      const { conversation } = await world.turn([py('x = 1')])
      world.configure({ sandbox: { mode: 'workspace' } })
      await expectResults(
        world,
        [
          [py('x = 2; open("../outside/a", "w")'), /sandbox settings changed[^]*The sandbox .* blocked/],
          [py('while True: pass', 0.3), /variables are kept/],
          [py('open("made", "w").write("ab") + x'), '4'],
          [js('require("fs").writeFileSync("../outside/b", "")'), /^Error:[^]*The sandbox .* blocked/],
          [js('for (;;);', 0.3), /variables are kept/],
        ],
        { in: conversation, yes: false },
      )
      expect([world.text('made'), world.tree('../outside')]).toEqual(['ab', []])
    },
  )
})
