import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { isRunning, openTerminal, until } from '../../../test/support/terminal'
import { looksWaiting } from './input-state'

const node = (script: string) => `'${process.execPath}' -e '${script}'`

test('where the system does not say, waiting is guessed from an open, quiet line', () => {
  expect(looksWaiting('unknown', 3000, true)).toBe(true)
  expect(looksWaiting('unknown', 500, true)).toBe(false)
  expect(looksWaiting('unknown', 50_000, false)).toBe(false)
})

describe.runIf(process.platform === 'linux')('waiting', () => {
  test.each([
    ['read', 'read -p "Colour? " a; echo "got $a"'],
    ['read, with no prompt', 'echo "got $(head -n 1)"'],
    ['/dev/tty in a pipeline', 'true | (read a < /dev/tty; echo "got $a") | cat'],
    ['select', 'read -t 500 -p "Colour? " a; echo "got $a"'],
    [
      'epoll in raw mode',
      node(`const r = readline.createInterface(process.stdin, process.stdout)
            r.question("Colour? ", (a) => { console.log("got " + a); r.close() })`),
    ],
  ])('in %s is noticed, and can be answered', async (_, command) => {
    const { commands, run } = openTerminal()
    const { id, state } = await run(command)
    expect(state.reason).toBe('waiting')
    commands.write(id, 'teal\n')
    const report = await commands.read(id, 30)
    expect(report.output).toMatch(/got teal$/)
    expect(report.state).toEqual({ reason: 'exit', exitCode: 0 })
  })

  test('a quiet build is left alone, even on an open line', async () => {
    const { output } = await openTerminal().run('printf "Linking: "; sleep 3.5 | cat; echo ok')
    expect(output).toBe('Linking: ok')
  })

  test('a second prompt ends the wait, and Ctrl-C ends the command', async () => {
    const { commands, run } = openTerminal()
    const { id } = await run('read -p "One? "; read -p "Two? "')
    commands.write(id, '1\n')
    expect(await commands.read(id, 3000)).toMatchObject({ output: 'One? 1\nTwo? ', state: { reason: 'waiting' } })
    commands.write(id, '\x03')
    expect((await commands.read(id, 30)).state).toEqual({ reason: 'signal', signal: 'SIGINT' })
  })

  test('input larger than the terminal buffers arrives whole', async () => {
    const { commands, run } = openTerminal()
    const { id } = await run('stty -echo; wc -l')
    commands.write(id, `${'a line of input\n'.repeat(10_000)}\x04`)
    expect((await commands.read(id, 30)).output).toBe('10000')
  })
})

describe.skipIf(process.platform === 'win32')('a password that the user types', () => {
  test.each([
    ['is not echoed', 'read -rs', ['sésame-42\r']],
    ['is echoed', 'read -r', ['sésame-42\r']],
    ['is echoed key by key, with a correction', 'read -r', [...'sésame-4x\x7f2\r']],
  ])('and that %s reaches no result and no file', async (_, read, keys) => {
    const { terminal, commands, run, printed } = openTerminal()
    const check = 'test "$p" = sésame-42 && echo "used $p"; printf sésa; sleep 0.1; echo me-42; seq 3000'
    const running = run(`${read} -p 'Password: ' p; ${check}`)
    await printed('cmd-1', 'Password: ')
    for (const key of keys) {
      terminal.write('cmd-1', key)
      await new Promise((resolve) => setTimeout(resolve, 5))
    }
    await until(() => terminal.sessions()[0]!.end)
    const reports = [await running, await commands.read('cmd-1', 0)]
    const files = reports.map(({ fullOutput }) => fullOutput?.path && readFileSync(fullOutput.path, 'utf8'))
    expect(JSON.stringify(reports)).toContain('used ********')
    expect(JSON.stringify([reports.map(({ output }) => output), files])).not.toMatch(/sésa|me-4/)
  })

  test('is told from an ordinary answer', async () => {
    const { terminal, commands, run } = openTerminal()
    const { id } = await run('read -p "Project name: "')
    terminal.write(id, 'harbour\r')
    expect((await commands.read(id, 30)).output).toBe('Project name: harbour')
  })
})

describe.skipIf(process.platform === 'win32')('as at a real terminal', () => {
  test.each([`echo Password:; read p`, `read -s -p 'Enter it: ' p`])(
    'what is typed at %s stays private',
    async (prompt) => {
      const { terminal, commands, run } = openTerminal()
      const { id } = await run(`${prompt}; echo "got $p"`)
      terminal.write(id, 'sesame-42\r')
      const { output } = await commands.read(id, 30)
      expect([output.includes('got ********'), output.includes('sesame')]).toEqual([true, false])
    },
  )

  test('each read of a full-screen program gives the whole screen', async () => {
    const { commands, run } = openTerminal()
    const { id } = await run(String.raw`printf '\e[?1049hone\r\ntwo\r\n? '; read -sn1; printf '\e[1;1HONE'; read`)
    commands.write(id, 'x')
    expect((await commands.read(id, 30)).output).toBe('ONE\ntwo\n?')
  })

  test('a job started with & outlives its command, but not the terminal', async () => {
    const { terminal, run } = openTerminal()
    const { output, state } = await run('sleep 300 & echo $!; exit 4')
    expect(state).toMatchObject({ exitCode: 4 })
    expect((await run(`sleep 0.2; ps -o stat= -p ${output}`)).output).toMatch(/^S/)
    await terminal.close()
    expect(isRunning(Number(output))).toBe(false)
  })
})
