import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { processTable } from '../../src/main/terminal/processes'
import { openTerminal } from '../support/terminal'

const COMMANDS = 2000

const count = (folder: string) => readdirSync(`/proc/self/${folder}`).length
const usage = () => ({ descriptors: count('fd'), threads: count('task') })

test.runIf(process.platform === 'linux')(`${COMMANDS} commands leak no descriptor, thread or process`, async () => {
  const { terminal, turn, root } = openTerminal({ foregroundMs: 0 })
  const commands = turn({ shell: { env: { LEAK_TEST: root } } })
  const run = (command: string) => commands.run({ command, timeout: 60 })
  const started = async () => (await processTable()).filter((info) => info.environment().includes(`LEAK_TEST=${root}`))

  async function play(n: number): Promise<void> {
    if (n % 20 === 0) await commands.kill((await commands.run({ command: 'setsid sleep 300 & sleep 300' })).id)
    else if (n % 20 === 1) expect((await run('seq 5000')).fullOutput?.path).toBeDefined()
    else if (n % 20 === 2) await run('sleep 300 & exit 1')
    else if (n % 20 === 3) expect((await run(String.raw`printf 'a\r${n}'`)).output).toBe(String(n))
    else expect((await run(`echo ${n}`)).output).toBe(String(n))
  }

  // Node opens some descriptors and threads on first use.
  for (let n = 0; n < 20; n++) await play(n)
  const before = usage()
  for (let n = 0; n < COMMANDS; n++) await play(n)

  await expect.poll(() => usage().descriptors, { timeout: 10_000 }).toBeLessThanOrEqual(before.descriptors)
  await expect.poll(() => usage().threads, { timeout: 10_000 }).toBeLessThanOrEqual(before.threads)
  expect(terminal.sessions().length).toBeLessThanOrEqual(101)
  // Only the jobs that were left running with & on purpose are still there, and closing ends those too.
  expect(await started()).toHaveLength((COMMANDS + 20) / 20)
  await terminal.close()
  expect(await started()).toEqual([])
})
