import { describe, expect, test } from 'vitest'
import { say } from '@shared/i18n'
import { openTerminal } from '../../../test/support/terminal'
import { RESULT_LIMIT, type ToolContext } from '../api/tool'
import { commandSession } from './command-session'
import { executeCommand } from './execute-command'

const openContext = () => ({ commands: openTerminal().commands }) as ToolContext

test.each([
  [{ command: 'true', timeout: 0 }, 'more than 0'],
  [{ command: 'true', timeout: 120_000 }, 'not milliseconds'],
  [{ command: ' ' }, 'empty'],
  [{ command: 'true\0; false' }, 'NUL'],
])('%j is refused with its cause', (args, cause) => {
  expect(executeCommand.schema.safeParse(args).error?.message).toContain(cause)
})

test('only typing into a command needs permission', () => {
  const needs = (action: 'read' | 'write' | 'kill') => commandSession.needs({ id: 'cmd-1', action, input: 'y' })
  expect([needs('read'), needs('kill'), needs('write')]).toEqual([[], [], [{ kind: 'input', id: 'cmd-1', input: 'y' }]])
})

describe.skipIf(process.platform === 'win32')('a result', () => {
  test('starts with a status line, and reads the same for the same failure', async () => {
    const context = openContext()
    for (const id of ['cmd-1', 'cmd-2']) {
      const result = await executeCommand.run({ command: 'echo Denied: no; exit 3' }, context)
      expect(result).toMatchObject({ text: 'Exit code 3.\nDenied: no', failed: true, view: { id, exitCode: 3 } })
      expect(say(result.summary!)).toBe('exit code 3')
    }
  })

  test('that is cut fits the limit and names its file', async () => {
    const { text, fullOutput } = await executeCommand.run({ command: 'seq -f %024.0f 9000' }, openContext())
    expect(text.split('\n').at(-1)).toBe(`Full output: ${fullOutput}`)
    expect(text.split('\n').length).toBeLessThan(RESULT_LIMIT.lines)
    expect(Buffer.byteLength(text)).toBeLessThan(RESULT_LIMIT.bytes)
  })

  test('of typing says when it came too late', async () => {
    const context = openContext()
    expect((await executeCommand.run({ command: 'read -p "Sure? "' }, context)).text).toMatch(/^cmd-1 .*waiting/)
    const type = (input?: string) => commandSession.run({ id: 'cmd-1', action: 'write', input, wait: 30 }, context)
    await expect(type()).rejects.toThrow('needs input')
    expect((await type('y\n')).text).toBe('Exit code 0.\nSure? y')
    expect((await type('y\n')).text).toContain('nothing was typed')
  })
})
