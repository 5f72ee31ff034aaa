// npm run test:live [-- --model PROVIDER/ID] [TASK…]: a real model on ten small tasks. Not for CI.
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { tasks } from '../test/live/tasks.js'
import { ensureBuild } from './setup/build.js'
import { ensurePackages } from './setup/packages.js'
import { root, script, SetupError } from './setup/run.js'

const options = {
  model: { type: 'string', default: 'builtin/qwen3-4b' },
  timeout: { type: 'string', default: '600' },
  settings: { type: 'string' },
  download: { type: 'boolean' },
}

/** Not the developer's own, whose settings would change the result and whose history would fill with tasks. */
const home = join(root, 'node_modules', '.cache', 'outrigger-live')

function parse() {
  try {
    return parseArgs({ options, allowPositionals: true })
  } catch (error) {
    throw new SetupError(error.message)
  }
}

await script(async () => {
  const { values, positionals } = parse()
  const names = tasks.map(({ name }) => name)
  const unknown = positionals.find((name) => !names.includes(name))
  if (unknown) throw new SetupError(`There is no task "${unknown}"; name any of ${names.join(', ')}.`)
  const flags = Object.entries(values).map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`))
  ensurePackages()
  ensureBuild()
  const { runTask } = await import('../test/live/run.js')

  const results = {}
  for (const task of tasks.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
    console.error(`\n== ${task.name}: ${task.prompt}`)
    const result = runTask(task, flags, home)
    if (!result) throw new SetupError('The task did not run to its end; see the message above.')
    console.error(JSON.stringify(result))
    results[task.name] = result
  }
  console.table(results)
  const all = Object.values(results)
  const sum = (key) => all.reduce((total, result) => total + Number(result[key]), 0)
  console.log(
    `${values.model}: ${sum('solved')} of ${all.length} tasks solved, ${sum('steps')} steps, ` +
      `${sum('failedCalls')} of ${sum('calls')} calls failed, ${sum('tokensIn')} tokens in, ${sum('tokensOut')} out`,
  )
  return sum('solved') > 0 ? 0 : 1
})
