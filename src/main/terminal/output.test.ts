import { existsSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { openTerminal, until } from '../../../test/support/terminal'
import { RESULT_LIMIT } from '../api/tool'
import { createTerminal } from '.'
import { createOutput, KEPT_BYTES } from './output'

describe.skipIf(process.platform === 'win32')('what the model reads', () => {
  test.each([
    ['colours', String.raw`\e[1;31mred\e[0m plain\n`, 'red plain'],
    ['tabs and indentation', String.raw`all:\n\tcc a.c\n`, 'all:\n\tcc a.c'],
    ['a redrawn line', String.raw`10%% of it\r\e[K99%%\nok\n`, '99%\nok'],
    ['a redrawn block', String.raw`a: wait\nb: wait\n\e[2Aa: done\nb: fail\n`, 'a: done\nb: fail'],
    ['a title and a link', String.raw`\e]0;title\a\e]8;;file:///x\e\\name\e]8;;\e\\`, 'name'],
    ['a full-screen program that has left', String.raw`before\n\e[?1049hmenu\e[?1049lafter`, 'before\nafter'],
    ['bytes that are not text', String.raw`a\377b`, 'a\ufffdb'],
    ['a redrawn line wider than the terminal', String.raw`%0200d\r%0200d`, '0'.repeat(200)],
  ])('%s', async (_, format, seen) => {
    expect((await openTerminal().run(`printf '${format}'`)).output).toBe(seen)
  })

  test('wrapped lines are whole, with their spaces and wide characters', async () => {
    const { run, write } = openTerminal()
    const line = `${'ab 日本語 '.repeat(300)}x${'語'.repeat(500)}`
    write('line', line)
    expect((await run(String.raw`printf 'x\r\e[K'; cat line`)).output).toBe(line)
  })

  test('a character is not split between two reads', async () => {
    const { commands, run } = openTerminal()
    const first = await run(String.raw`printf 'old\ncaf\303'; read -rs; printf '\251'`)
    expect(first.output).toBe('old\ncaf')
    commands.write(first.id, '\n')
    expect((await commands.read(first.id, 30)).output).toBe('café')
    expect((await commands.read(first.id, 0)).output).toBe('')
  })

  test('nothing is lost when commands print a lot and exit at once', async () => {
    const { run } = openTerminal()
    const reports = await Promise.all(Array.from({ length: 40 }, () => run('printf %030000d 1')))
    expect(new Set(reports.map(({ output }) => output))).toEqual(new Set([`${'0'.repeat(29_999)}1`]))
  })

  test('a command that closes its streams runs on', async () => {
    const { run } = openTerminal()
    const report = await run('exec <&- >&- 2>&-; sleep 0.3; echo back > /dev/tty')
    expect(report).toMatchObject({ output: 'back', state: { exitCode: 0 } })
  })

  test.each([
    ['many lines', 'seq 2500'],
    ['a flood', 'seq 400000'],
    ['a flood that needs the emulator', String.raw`echo; yes $'a\rb' | head -n 200000`],
    ['more rows than the emulator keeps', String.raw`echo; yes $'a\rb' | head -n 9000`],
    ['one huge line', String.raw`yes 語😀 | head -n 200000 | tr -d '\n'`],
  ])('%s keeps its start and end within the limit', async (_, middle) => {
    const { output, fullOutput } = await openTerminal().run(`printf OPEN; ${middle}; printf SHUT`)
    expect(output).toMatch(/^OPEN[^\ufffd]*left out[^\ufffd]*SHUT$/)
    expect(output.split('\n').length).toBeLessThan(RESULT_LIMIT.lines)
    expect(Buffer.byteLength(output)).toBeLessThan(RESULT_LIMIT.bytes)
    expect(readFileSync(fullOutput!.path!, 'utf8')).toMatch(/^OPEN[^\ufffd]*SHUT$/)
    expect(statSync(fullOutput!.path!).mode & 0o777).toBe(0o600)
  })

  test('a progress bar of megabytes shows only its last frame', async () => {
    const { output } = await openTerminal().run(String.raw`echo go; seq -f 'at %.0f' 300000 | tr '\n' '\r'; echo`)
    expect(output.match(/at \d+/g)).toEqual(['at 300000'])
  })

  test('a program that asks where the cursor is gets an answer', async () => {
    const report = await openTerminal().run(String.raw`read -rs -d R -p $'\e[6n'; echo answered`)
    expect(report).toMatchObject({ output: 'answered', state: { exitCode: 0 } })
  })
})

describe('the file of full output', () => {
  test('holds every byte, and the excerpt both ends, however the output arrives', async () => {
    const path = join(openTerminal().home, 'out')
    const source = Buffer.from(Array.from({ length: 500_000 }, (_, n) => `${n}\n`).join(''))
    const property = fc.property(fc.array(fc.integer({ min: 1, max: 300_000 }), { minLength: 1 }), (lengths) => {
      const output = createOutput(path)
      for (const length of lengths) output.append(source.subarray(output.size(), output.size() + length))
      const all = source.subarray(0, output.size())
      const { start, end } = output.takeUnread()
      expect(start.equals(end ? all.subarray(0, KEPT_BYTES) : all)).toBe(true)
      if (end) expect(end.equals(all.subarray(-end.length))).toBe(true)
      output.save()
      expect(readFileSync(path).equals(all)).toBe(true)
    })
    await fc.assert(property, { seed: 1, numRuns: 60 })
  })

  test('stops at its limit, and says so', () => {
    const output = createOutput(join(openTerminal().home, 'out'), 1000)
    output.append(Buffer.alloc(3 * KEPT_BYTES, 'x'))
    const { path, problem } = output.save()
    expect(statSync(path!).size).toBe(1000)
    expect(problem).toContain('first 1000 bytes')
  })

  test.skipIf(process.platform === 'win32')('cannot be written: the command still has its result', async () => {
    const { home, run } = openTerminal()
    writeFileSync(join(home, 'output'), 'in the way')
    const { output, fullOutput } = await run('seq 200000')
    expect(output).toMatch(/200000$/)
    expect(fullOutput).toEqual({ path: undefined, problem: expect.stringContaining('could be saved') as string })
  })

  test('is removed when it is old', async () => {
    const { home } = openTerminal()
    const old = join(home, 'output/cmd-1.log')
    const recent = join(home, 'output/cmd-2.log')
    mkdirSync(join(home, 'output'))
    for (const path of [old, recent]) writeFileSync(path, 'text')
    utimesSync(old, 0, 0)
    await createTerminal({ home, nextId: () => 3 }).close()
    expect([existsSync(old), existsSync(recent)]).toEqual([false, true])
  })
})

describe.skipIf(process.platform === 'win32')('a pane', () => {
  test('that attaches late gets a bounded replay, then the rest, with colours', async () => {
    const { terminal, run } = openTerminal()
    const { id } = await run(String.raw`seq 200000; read -p 'go? '; printf '\e[32m'; stty size`)
    const batches: Uint8Array[] = []
    terminal.attach(id, (bytes) => batches.push(bytes))
    expect(batches[0]!.length).toBeLessThanOrEqual(KEPT_BYTES)
    terminal.resize(id, { cols: 90, rows: 20 })
    terminal.resize(id, { cols: 0, rows: NaN })
    terminal.write(id, '\x1b[3;1R')
    terminal.write(id, 'y\r')
    await until(() => terminal.sessions()[0]!.end)
    expect(Buffer.concat(batches).subarray(-27).toString()).toBe('200000\r\ngo? y\r\n\x1b[32m20 90\r\n')
  })

  test('hears of the start and the end, and can do no harm afterwards', async () => {
    const { terminal, run } = openTerminal()
    const ends: unknown[] = []
    terminal.subscribe(({ end }) => ends.push(end))
    for (const id of [(await run('exit 4')).id, 'cmd-99']) {
      terminal.write(id, 'x')
      terminal.resize(id, { cols: 80, rows: 24 })
      terminal.sendToBackground(id)
      await terminal.kill(id)
    }
    expect(ends).toEqual([undefined, { reason: 'exit', exitCode: 4 }])
  })
})
