import fs from 'node:fs'
import { join } from 'node:path'

/** All that an undo must restore: each path under `root` with its kind, mode and bytes. */
export function picture(root, under = '') {
  const found = {}
  for (const child of fs.readdirSync(join(root, under))) {
    const name = under ? `${under}/${child}` : child
    const path = join(root, name)
    const stats = fs.lstatSync(path)
    const mode = (stats.mode & 0o7777).toString(8)
    if (stats.isSymbolicLink()) found[name] = `link ${fs.readlinkSync(path)}`
    else if (stats.isFile()) found[name] = `file ${mode} ${fs.readFileSync(path, 'latin1')}`
    else Object.assign(found, { [name]: `folder ${mode}` }, picture(root, name))
  }
  return found
}

/** What `outrigger undo` or `redo` would do next. */
export async function preview(world, direction = 'undo', except = []) {
  const { undo } = await world.core()
  return undo.plan(direction, [undo.next(world.root, direction)], except.map(world.path))
}

/** Does it, and gives the preview. */
export async function take(world, direction = 'undo', except = []) {
  const plan = await preview(world, direction, except)
  if (plan.undo.conflicts.length > 0) throw new Error(`Conflicts in ${plan.undo.conflicts.join(', ')}`)
  await (await world.core()).undo.apply(plan)
  return plan.undo
}
