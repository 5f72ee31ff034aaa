// One conversation, whose every run is killed and continued by the next. SEED picks other points.
import { createHash } from 'node:crypto'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { processTable } from '../../src/main/terminal/processes'
import { integrityOf } from '../support/integrity'
import { turnOf } from '../support/model-server'
import { createWorld, read, search, shell } from '../support/world'

const KILLS = 200
const SEED = process.env.SEED ?? '1'
const NAMES = Array.from({ length: 24 }, (_, n) => `src/${n % 4}/${n}.txt`)
/** Edits have the most to lose, so they are aimed at twice as often. */
const TARGETS = ['read_file', 'search_in_files', 'search_in_files', 'execute_command']

let draws = 0
const random = () => createHash('sha256').update(`${SEED} ${draws++}`).digest().readUInt32BE() / 2 ** 32

/** Several writes long, with the version at both ends. */
const contentOf = (name, version) => `<${version}>\n${`a line of ${name}\n`.repeat(4000)}<${version}>\n`

/** Fails for a file that is no whole version. */
function versionsIn(world) {
  const versions = NAMES.map((name) => {
    const text = world.text(name)
    const version = Number(/^<(\d+)>/.exec(text)?.[1])
    expect(text === contentOf(name, version), `${name} is whole`).toBe(true)
    return version
  })
  return [...new Set(versions)]
}

/** With `aim`, kills it that long after the call starts. Gives each call that started, with its result if it got one. */
async function run(world, prompt, aim) {
  const { child, done } = world.start(['run', '--yes', '--json', '--continue', prompt])
  const calls = new Map()
  let killing
  for await (const line of createInterface(child.stdout)) {
    const event = JSON.parse(line)
    if (event.type === 'tool_result') {
      const call = calls.get(event.id)
      Object.assign(call, { result: event, ms: performance.now() - call.startedAt })
    }
    if (event.type !== 'tool_call') continue
    calls.set(event.id, { name: event.name, startedAt: performance.now() })
    if (event.name === aim?.name) killing ??= sleep(aim.ms).then(() => child.kill('SIGKILL'))
  }
  return { ...(await done), calls: [...calls.values()] }
}

test.runIf(process.platform === 'linux')(
  `${KILLS} kills during calls, and more before them, seed ${SEED}`,
  { timeout: 1_800_000 },
  async () => {
    const world = await createWorld({
      ...Object.fromEntries(NAMES.map((name) => [name, contentOf(name, 0)])),
      'build.log': '',
    })
    world.configure({ shell: { env: { KILL_TEST: world.base } } })
    const tree = world.tree()
    const startedAt = performance.now()
    expect((await world.cli(['run', 'Run 0'])).code).toBe(0)
    const startMs = performance.now() - startedAt

    /** What the run found when it first reached the model, and so after its recovery. */
    let found
    world.server.otherwise(({ request, say, closed }) => {
      if (!request.tools) return { text: 'A summary.' }
      const { prompt, results } = turnOf(request)
      if (prompt.endsWith('Hold on.')) return (say('Holding'), closed)
      found ??= { tree: world.tree(), texts: NAMES.map(world.text), history: JSON.stringify(request.messages) }
      const version = Number(/^<(\d+)>/.exec(found.texts[0])?.[1])
      const steps = [
        read(NAMES[0], { start_line: 3990 }),
        search(`<${version}>`, { replace: `<${version + 1}>` }),
        shell('for n in 1 2 3 4 5; do echo $n >> build.log; sleep 0.02; done'),
      ]
      return steps[results.length] ?? { text: 'Done.' }
    })

    const lasted = {}
    const hits = { read_file: 0, search_in_files: 0, execute_command: 0 }
    const seen = { between: 0, early: 0, temporaries: 0 }
    let runs = 0
    let allowed = [0]

    async function play(aim) {
      found = undefined
      const { calls, ...exit } = await run(world, `Run ${++runs}.`, aim)
      world.server.requests.length = 0
      const where = `run ${runs}, aimed at ${JSON.stringify(aim)}: ${exit.stderr}`
      expect(exit.signal ?? exit.code, where).toBeOneOf(aim ? ['SIGKILL', 0] : [0])
      expect(found.history, where).toContain(`Run ${runs - 1}`)
      expect(found.tree, where).toEqual(tree)
      const [version, ...others] = versionsIn({ text: (name) => found.texts[NAMES.indexOf(name)] })
      expect(others, where).toEqual([])
      expect(version, where).toBeOneOf(allowed)
      for (const { name, result, ms } of calls.filter(({ result }) => result)) {
        expect(result.status, result.text).toBe('ok')
        lasted[name] = ms
      }

      // An edit that was answered must stand, and one that never started must not.
      const editing = calls.find(({ name }) => name === 'search_in_files')
      allowed = editing?.result ? [version + 1] : editing ? [version, version + 1] : [version]
      const versions = versionsIn(world)
      for (const one of versions) expect(one, where).toBeOneOf(allowed)
      expect(integrityOf(world), where).toBe('ok')
      if (world.tree().length > tree.length) seen.temporaries++
      return calls.find(({ result }) => !result)?.name
    }

    /** While it starts, recovers from the last kill, or hears a reply. */
    async function killEarly() {
      const { child, done } = world.start(['run', '--continue', 'Hold on.'])
      await sleep(random() * 1.5 * startMs)
      child.kill('SIGKILL')
      expect((await done).signal).toBe('SIGKILL')
      for (const one of versionsIn(world)) expect(one).toBeOneOf(allowed)
      expect(integrityOf(world)).toBe('ok')
      seen.early++
    }

    await play()
    for (let kills = 0; kills < KILLS;) {
      expect(runs, 'too few kills fall within a call').toBeLessThan(KILLS * 3)
      if (random() < 0.3) await killEarly()
      const name = TARGETS[Math.floor(random() * TARGETS.length)]
      const hit = await play({ name, ms: random() * lasted[name] })
      if (hit) [kills, hits[hit]] = [kills + 1, hits[hit] + 1]
      else seen.between++
    }
    await play()
    console.log({
      runs,
      ...hits,
      ...seen,
      leftInStore: world.tree(world.home).filter((name) => name.endsWith('.tmp')).length,
    })

    for (const [name, count] of Object.entries(hits)) expect(count, name).toBeGreaterThan(KILLS / 20)
    expect(seen.temporaries, 'kills while files were being written').toBeGreaterThan(0)
    expect((await processTable()).filter((one) => one.environment().includes(`KILL_TEST=${world.base}`))).toEqual([])
    expect((await world.cli(['undo'])).code).toBe(0)
    expect(versionsIn(world)).toEqual([allowed[0] - 1])
  },
)
