import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { isRunning, openTerminal, until } from '../../../test/support/terminal'
import { createTerminal } from '.'

const STUBBORN = `sh -c 'trap "" TERM HUP INT; echo $$ > pid; exec sleep 300'`
const QUIET = '< /dev/null > /dev/null 2>&1'
const BRIEF = 'until test -s pid; do sleep 0.01; done; sleep 0.05'

describe.runIf(process.platform === 'linux')('ending a command', () => {
  test.each([
    ['ignores signals', `${STUBBORN} &`],
    ['is a daemon', `(setsid ${STUBBORN} ${QUIET} &);`],
    ['is an orphan with no environment', `(env -i ${STUBBORN} ${QUIET} &);`],
    ['has a new session and no environment', `env -i setsid ${STUBBORN} ${QUIET} &`],
    ['has kept nothing but the terminal', `(env -i setsid ${STUBBORN} &);`],
  ])('ends a child that %s', async (_, child) => {
    const { terminal, run, pidIn } = openTerminal()
    const running = run(`${child} sleep 300`)
    const pid = await pidIn('pid')
    await terminal.kill('cmd-1')
    expect(isRunning(pid)).toBe(false)
    expect((await running).state).toEqual({ reason: 'killed', by: 'user' })
  })

  test('spares the next terminal, which the system gives the same name', async () => {
    const first = openTerminal()
    const next = openTerminal()
    await next.run('true')
    const running = first.run(`setsid ${STUBBORN} ${QUIET} & wait`)
    await first.pidIn('pid')
    const killed = first.terminal.kill('cmd-1')
    // Its terminal has closed, and the child still has time to tidy up.
    await until(() => first.terminal.sessions()[0]?.end)
    await next.commands.run({ command: 'echo $$ > pid; exec sleep 300', background: true })
    await Promise.all([killed, running])
    expect(isRunning(await next.pidIn('pid'))).toBe(true)
  })

  test('spares a container that has a terminal of the same name', async () => {
    const { terminal, run, pidIn, root } = openTerminal()
    const running = run('tty > device; echo $$ > pid; sleep 300')
    await pidIn('pid')
    const script = 'exec > "$(cat device)"; echo $$ > contained; exec sleep 300'
    const args = ['--die-with-parent', '--dev-bind', '/', '/', '--tmpfs', '/dev/pts', 'sh', '-c', script]
    const container = spawn('bwrap', args, { cwd: root })
    onTestFinished(() => void container.kill())
    const contained = await pidIn('contained')
    await Promise.all([terminal.kill('cmd-1'), running])
    expect(isRunning(contained)).toBe(true)
  })

  test('by a timeout lets it tidy up, and keeps its output', async () => {
    const { commands } = openTerminal()
    const report = await commands.run({ command: 'trap "echo tidied; exit" TERM; sleep 300 & wait', timeout: 1 })
    expect(report).toMatchObject({ output: 'tidied', state: { reason: 'timeout', seconds: 1 } })
  })

  test('by Stop spares background commands, and those sent there', async () => {
    const { terminal, commands, run, stop, pidIn } = openTerminal()
    await commands.run({ command: 'sleep 300', background: true })
    const moved = run('echo $$ > moved; sleep 300')
    await pidIn('moved')
    terminal.sendToBackground('cmd-2')
    expect((await moved).state.reason).toBe('background')
    const running = run('echo $$ > pid; sleep 300')
    const pid = await pidIn('pid')
    stop.abort()
    await running
    expect(isRunning(pid)).toBe(false)
    expect(terminal.sessions().map(({ end }) => end?.reason)).toEqual([undefined, undefined, 'killed'])
    await expect(run('true')).rejects.toThrow('aborted')
  })

  test('is up to the model once it has held the turn too long', async () => {
    const { commands, run } = openTerminal({ foregroundMs: 50 })
    const { id, state } = await run('sleep 300')
    expect(state.reason).toBe('running')
    expect((await commands.kill(id)).state).toEqual({ reason: 'killed', by: 'model' })
    expect((await commands.run({ command: 'sleep 0.3', timeout: 30 })).state.reason).toBe('exit')
  })

  test.each([
    ['holds the terminal', `${STUBBORN} &`],
    ['floods the terminal', `sh -c 'trap "" HUP; echo $$ > pid; yes; exec sleep 300' &`],
    ['is a daemon', `setsid ${STUBBORN} ${QUIET} &`],
    ['has no environment', `env -i ${STUBBORN} ${QUIET} &`],
  ])('by itself returns although a child %s, which lives until the terminal closes', async (_, child) => {
    const { terminal, run, pidIn, home } = openTerminal()
    expect((await run(`${child} ${BRIEF}`)).state).toEqual({ reason: 'exit', exitCode: 0 })
    const pid = await pidIn('pid')
    expect(isRunning(pid)).toBe(true)
    await terminal.close()
    expect(isRunning(pid)).toBe(false)
    expect(readdirSync(join(home, 'running'))).toEqual([])
    await expect(run('true')).rejects.toThrow('closing')
  })
})

describe.runIf(process.platform === 'linux')('the next start', () => {
  test('ends what a crashed owner left, and nothing of a live one', async () => {
    const { home, root, pidIn, commands } = openTerminal()
    const script = `
      const { runnerImport } = await import('vite')
      const [source, shared, home, root, command] = process.argv.slice(1)
      const { module } = await runnerImport(source, { resolve: { alias: { '@shared': shared } } })
      const turn = { root, shell: { env: {} }, hiddenVariables: [], signal: new AbortController().signal }
      await module.createTerminal({ home, nextId: () => 9 }).commandsFor(turn).run({ command })`
    const args = [import.meta.dirname + '/index.ts', resolve('src/shared'), home, root, `setsid ${STUBBORN} & wait`]
    const owner = spawn(process.execPath, ['--input-type=module', '-e', script, ...args], { stdio: 'inherit' })
    onTestFinished(() => void owner.kill('SIGKILL'))
    const left = await pidIn('pid')
    await commands.run({ command: 'echo $$ > live; sleep 300', background: true })
    owner.kill('SIGKILL')
    await once(owner, 'exit')
    expect(isRunning(left)).toBe(true)

    await createTerminal({ home, nextId: () => 10 }).close()
    expect([isRunning(left), isRunning(await pidIn('live'))]).toEqual([false, true])
    expect(readdirSync(join(home, 'running'))).toHaveLength(1)
  })

  test('spares a process that has since been given a recorded id', async () => {
    const { home, run } = openTerminal()
    await run('true')
    const bystander = spawn('sleep', ['300'], { detached: true })
    onTestFinished(() => void bystander.kill())
    const yesterday = Date.now() - 86_400_000
    const record = `${bystander.pid} ${yesterday} ${yesterday + 5}\n0 0 9999999999999\nhalf a li`
    writeFileSync(join(home, 'running', `${process.pid}-1-${'0'.repeat(16)}`), record)
    await createTerminal({ home, nextId: () => 2 }).close()
    await until(() => readdirSync(join(home, 'running')).length === 1)
    expect(isRunning(bystander.pid!)).toBe(true)
  })
})
