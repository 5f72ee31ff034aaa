// The command line is killed after each call that a commit or an undo makes to the disk.
import fs from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isDeepStrictEqual } from 'node:util'
import { describe, expect, test } from 'vitest'
import { picture, take } from '../support/undo'
import { call, createWorld, search, shell, write } from '../support/world'

const killer = pathToFileURL(join(import.meta.dirname, '../support/kill-at.js')).href
/** Each of these is one commit, given with the calls that it makes. */
const COMMITS = [
  [search('old', { replace: 'new' }), ['writeFileSync', 'openSync', 'ftruncateSync', 'renameSync']],
  [write('made/in/b', 'b'), ['mkdirSync', 'writeFileSync', 'renameSync']],
  [
    call('move_path', { from: 'from', to: 'to' }),
    ['mkdirSync', 'linkSync', 'symlinkSync', 'renameSync', 'unlinkSync', 'rmdirSync', 'chmodSync'],
  ],
  [call('remove_dir', { path: 'gone', recursive: true }), ['unlinkSync', 'rmdirSync']],
]
const IN_COMMITS = COMMITS.flatMap(([step, names]) => names.map((name) => [step.name, name, step]))
const IN_UNDO = [...new Set(COMMITS.flatMap(([, names]) => names))].filter((name) => name !== 'linkSync')

async function project() {
  const world = await createWorld({
    a: 'old\n',
    twin: 'older\n',
    b: 'old b\n',
    'from/x': 'x',
    'gone/x': 'x',
    file: 'f',
    'dir/y': 'y',
  })
  fs.linkSync(world.path('twin'), join(world.outside, 'twin'))
  for (const folder of ['from', 'gone']) {
    fs.symlinkSync('x', world.path(`${folder}/link`))
    fs.chmodSync(world.path(folder), 0o700)
  }
  return world
}

/** False once there is no nth call. Three of the calls do not start with a path in the project. */
async function isKilled(world, args, name, nth) {
  const under = { writeFileSync: '', symlinkSync: '', ftruncateSync: '' }[name] ?? world.root
  const at = { name, nth, under, flags: name === 'openSync' ? 'r+' : undefined }
  const exit = await world.cli(args, { nodeArgs: ['--import', killer], env: { KILL_AT: JSON.stringify(at) } })
  if (exit.signal === 'SIGKILL') return true
  expect(exit.code, exit.stderr).toBe(0)
  expect(nth, 'the process was never killed').toBeGreaterThan(1)
  return false
}

describe.skipIf(process.platform === 'win32')('the next start finds all old or all new', () => {
  test.each(IN_COMMITS)('%s, killed after each %s', async (_, name, step) => {
    const whole = await project()
    const before = picture(whole.root)
    await whole.turn([step])
    const after = picture(whole.root)
    for (let nth = 1; ; nth++) {
      const world = await project()
      world.server.push(step)
      if (!(await isKilled(world, ['run', '--yes', 'Go'], name, nth))) return expect(picture(world.root)).toEqual(after)
      await world.core()
      const hasLanded = isDeepStrictEqual(picture(world.root), after)
      expect(picture(world.root), `call ${nth}`).toEqual(hasLanded ? after : before)
      // The journal agrees with the disk.
      if (hasLanded) await take(world)
      else await expect(take(world)).rejects.toThrow(/No turn/)
      expect(picture(world.root), `call ${nth}`).toEqual(before)
    }
  })

  test.each(IN_UNDO)('an undo, killed after each %s', async (name) => {
    const world = await project()
    const before = picture(world.root)
    await world.turn([
      ...COMMITS.map(([step]) => step),
      shell('rm -r file dir; mkdir file; echo z > file/z; echo d > dir'),
    ])
    const after = picture(world.root)
    for (let nth = 1; await isKilled(world, ['undo'], name, nth); nth++) {
      const next = await world.cli(['undo', '--dry-run'])
      const hasLanded = world.text('a') === 'old\n'
      expect(picture(world.root), `call ${nth}`).toEqual(hasLanded ? before : after)
      expect(next.code, next.stderr).toBe(hasLanded ? 1 : 0)
      if (hasLanded) await take(world, 'redo')
    }
    expect(picture(world.root)).toEqual(before)
  })
})
