// A project, a folder outside it and a home, with the real core or the built command line working on them.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { openCore } from '../../src/main/app'
import { answerQuestions } from '../../src/main/cli/answer-questions'
import { startModelServer } from './model-server'

export const BIN = resolve(import.meta.dirname, '../../bin/outrigger.js')

export const GIT_USER = {
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
}

export const call = (name, args = {}) => ({ name, args })
export const read = (path, range = {}) => call('read_file', { path, ...range })
export const write = (path, content) => call('write_file', { path, content })
export const edit = (path, old_text, new_text) => call('apply_diff', { path, edits: [{ old_text, new_text }] })
export const search = (query, options = {}) => call('search_in_files', { query, ...options })
export const shell = (command, options = {}) => call('execute_command', { command, ...options })

export async function createWorld(files = {}) {
  const base = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'outrigger-test-')))
  const [root, home, outside] = ['project', 'home', 'outside'].map((name) => join(base, name))
  for (const folder of [root, home, outside]) fs.mkdirSync(folder)
  const server = await startModelServer()
  const children = []
  let opened
  onTestFinished(async () => {
    for (const child of children) child.kill('SIGKILL')
    await (await opened)?.close()
    await server.close()
    fs.rmSync(base, { recursive: true, force: true, maxRetries: 3 })
  })

  const path = (name) => resolve(root, name)
  const world = {
    base,
    root,
    home,
    outside,
    server,
    path,
    env: { ...process.env, OUTRIGGER_HOME: home },
    core: () => (opened ??= openCore(home)),
    text: (name) => fs.readFileSync(path(name), 'utf8'),
    bytes: (name) => fs.readFileSync(path(name)),
    tree: (folder = '.') =>
      fs
        .readdirSync(path(folder), { recursive: true })
        .map((name) => name.replaceAll('\\', '/'))
        .sort(),
    put(name, content, mode) {
      fs.mkdirSync(dirname(path(name)), { recursive: true })
      fs.writeFileSync(path(name), content)
      if (mode) fs.chmodSync(path(name), mode)
    },
    git: (...args) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
        cwd: root,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    /** Runs a script as the user would, in the project. */
    sh: (script) =>
      execFileSync('bash', ['-ec', script], {
        cwd: root,
        encoding: 'utf8',
        stdio: 'pipe',
        env: { ...process.env, ...GIT_USER },
      }),
    configure(settings = {}) {
      const providers = { test: { baseUrl: server.url, models: { model: { vision: true } } } }
      fs.writeFileSync(
        join(home, 'settings.json'),
        JSON.stringify({ model: 'test/model', providers, retrySeconds: 0, ...settings }),
      )
    },

    /** One turn in this process. It says yes to everything, unless `ask` stands for a person or `yes` is false. */
    async turn(steps, { ask, yes = !ask, ...request } = {}) {
      const core = await world.core()
      const events = []
      const { onEvent = (event) => events.push(event) } = request
      const questions = []
      server.push(...steps)
      const answer =
        ask &&
        answerQuestions(core.turns, async (question, signal) => (questions.push(question), ask(question, signal)))
      const { conversation, ended } = await core.turns.start({
        in: core.openProject(root),
        text: 'Do the task.',
        answers: ask && 'questions',
        yes,
        ...request,
        onEvent(event, conversation) {
          answer?.(event)
          if (event.type !== 'questions' && event.type !== 'queued') onEvent(event, conversation)
        },
      })
      const end = await ended
      const entries = events.filter(({ type }) => type === 'entry').map(({ entry }) => entry)
      const results = entries.filter(({ type }) => type === 'result').map(({ text }) => text)
      return { ...end, conversation, events, entries, questions, results, last: results.at(-1) }
    },

    /** Starts the built command line. */
    start(args, { input, nodeArgs = [], env = {}, ...options } = {}) {
      const child = spawn(process.execPath, [...nodeArgs, BIN, ...args], {
        cwd: root,
        env: { ...world.env, ...env },
        ...options,
      })
      children.push(child)
      child.stdin.end(input)
      const output = { stdout: '', stderr: '' }
      for (const name of ['stdout', 'stderr'])
        child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
      return { child, done: once(child, 'close').then(([code, signal]) => ({ ...output, code, signal })) }
    },
    cli: (args, options) => world.start(args, options).done,
  }
  world.configure()
  for (const [name, content] of Object.entries(files)) world.put(name, content)
  return world
}
