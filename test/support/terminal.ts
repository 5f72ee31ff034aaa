import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { createTerminal, type TerminalOptions } from '../../src/main/terminal'
import type { TurnOptions } from '../../src/main/terminal/session'
import { ownerOf } from '../../src/main/base/process-identity'

export const until = <Value>(check: () => Value) => vi.waitUntil(check, { timeout: 30_000, interval: 10 })

export const isRunning = (pid: number): boolean => ownerOf(pid) !== undefined

/** A real terminal, for a user with an empty home folder and an empty project. It closes with the test. */
export function openTerminal(options: Partial<TerminalOptions> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'outrigger-terminal-')))
  const home = join(folder, 'home')
  const root = join(folder, 'project')
  for (const path of [home, root]) mkdirSync(path)
  vi.stubEnv('HOME', home)
  vi.stubEnv('SHELL', '/bin/bash')
  let count = 0
  const terminal = createTerminal({ home, nextId: () => ++count, ...options })
  onTestFinished(async () => {
    await terminal.close()
    rmSync(folder, { recursive: true, force: true })
  })
  const stop = new AbortController()
  const turn = (changes: Partial<TurnOptions> = {}) =>
    terminal.commandsFor({
      conversationId: 'first',
      root,
      shell: { env: {} },
      hiddenVariables: [],
      signal: stop.signal,
      ...changes,
    })
  const commands = turn()
  return {
    home,
    root,
    terminal,
    stop,
    turn,
    commands,
    run: (command: string) => commands.run({ command }),
    write: (name: string, text: string) => writeFileSync(join(root, name), text),
    /** Waits for a command to write a process id into this file. */
    pidIn: (name: string) =>
      until(() => existsSync(join(root, name)) && Number(readFileSync(join(root, name), 'utf8'))),
    /** Waits for a command to have printed `text`, as a pane would. */
    async printed(id: string, text: string) {
      await until(() => terminal.sessions().some((session) => session.id === id))
      let seen = ''
      const detach = terminal.attach(id, (bytes) => (seen += Buffer.from(bytes).toString()))
      await until(() => seen.includes(text))
      detach()
    },
  }
}
