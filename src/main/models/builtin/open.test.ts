import { fork, type ChildProcess } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { NO_USAGE } from '@shared/usage'
import { closeBuiltin, openBuiltin } from '.'
import { toHistory } from './history'
import { toGrammarSchema, withoutOmitted } from './schema'

// Only to learn of the real processes.
vi.mock('node:child_process', { spy: true })

const home = mkdtempSync(join(tmpdir(), 'outrigger-builtin-'))
afterAll(async () => {
  await closeBuiltin()
  rmSync(home, { recursive: true })
})

test('a wrong name or file is refused before any process starts', async () => {
  writeFileSync(join(home, 'page.gguf'), '<html>')
  await expect(openBuiltin('builtin/x', 'x', undefined, home)).rejects.toThrow('Choose one of qwen3-1.7b')
  await expect(openBuiltin('builtin/x', 'x', { file: 'page.gguf' }, home)).rejects.toThrow('not a GGUF model')
  await expect(openBuiltin('builtin/x', join(home, 'gone.gguf'), undefined, home)).rejects.toThrow('ENOENT')
  expect(fork).not.toHaveBeenCalled()
})

test('the engine restarts after a crash, is shared, outlives a stop and a broken file, and ends on close', async () => {
  writeFileSync(join(home, 'broken.gguf'), 'GGUF')
  const model = await openBuiltin('builtin/mine', 'mine', { file: 'broken.gguf' }, home)
  const reply = (signal = new AbortController().signal) =>
    model.reply({ system: '', entries: [{ type: 'user', text: 'Hi' }], tools: [] }, () => undefined, signal)
  const children = () => vi.mocked(fork).mock.results.map(({ value }) => value as ChildProcess)

  const crashed = reply()
  children()[0]?.kill('SIGKILL')
  await expect(crashed).rejects.toThrow('process ended')

  const stop = new AbortController()
  const stopped = reply(stop.signal)
  const next = reply()
  stop.abort(new Error('stopped by the user'))
  await expect(stopped).rejects.toThrow('stopped by the user')
  await expect(next).rejects.toThrow(/broken\.gguf did not load/)
  expect(children().map(({ signalCode }) => signalCode)).toEqual(['SIGKILL', null])
  await closeBuiltin()
  expect(children()[1]?.signalCode).toBe('SIGKILL')
})

test('an optional argument may be null in the grammar, and is then left out of the call', () => {
  const edit = { type: 'object', properties: { all: { type: 'boolean' } } }
  const schema = {
    type: 'object',
    properties: { to: { anyOf: [{ type: 'string' }, { type: 'null' }] }, edits: { type: 'array', items: edit } },
    required: ['to', 'edits'],
  }
  expect(toGrammarSchema(schema)).toEqual({
    type: 'object',
    properties: {
      to: { oneOf: [{ type: 'string' }, { type: 'null' }] },
      edits: {
        type: 'array',
        items: { type: 'object', properties: { all: { oneOf: [{ type: 'null' }, { type: 'boolean' }] } } },
      },
    },
  })
  const call = { to: null, edits: [{ all: null }, { all: false }] }
  expect(withoutOmitted(call, schema)).toEqual({ to: null, edits: [{}, { all: false }] })
})

test('a call holds its result, and the reply goes on after it', () => {
  const call = { type: 'call', id: 'a', name: 'read_file', input: '{"path":"x"}' } as const
  const entries = [
    { type: 'user' as const, text: 'Read x' },
    { type: 'reply' as const, model: 'other/model', usage: NO_USAGE, parts: [call] },
    { type: 'result', callId: 'a', name: 'read_file', status: 'ok', text: 'one', title: '' } as const,
  ]
  expect(toHistory({ system: 'Be brief', entries, tools: [] }, 'builtin/mine')).toMatchObject([
    { type: 'system', text: 'Be brief' },
    { type: 'user', text: 'Read x' },
    { type: 'model', response: [{ name: 'read_file', params: { path: 'x' }, result: 'one' }] },
  ])
})
