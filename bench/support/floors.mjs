// What each kind of step needs at the least, with no agent around it.
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import { join, sep } from 'node:path'
import { promisify } from 'node:util'
import { rgPath } from '@vscode/ripgrep'
import Sqlite from 'better-sqlite3'
import pty from 'node-pty'

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

export async function medianMs(count, work) {
  const times = []
  while (times.length < count) {
    const start = performance.now()
    await work(times.length)
    times.push(performance.now() - start)
  }
  return median(times)
}

/** One listing of each folder and one lstat of each path. */
export function scan(folder) {
  for (const name of fs.readdirSync(folder)) {
    const path = folder + sep + name
    if (fs.lstatSync(path).isDirectory()) scan(path)
  }
}

export const search = (cwd, text) => promisify(execFile)(rgPath, ['--fixed-strings', text, '.'], { cwd })

export const runOnPty = (command) =>
  new Promise((exited) => pty.spawn('bash', ['--noprofile', '--norc', '-c', command], {}).onExit(exited))

/** A flushed journal row, then a flushed file that is renamed over the old one in a flushed folder. */
export async function durableSaveMs(count, folder, text) {
  const db = new Sqlite(join(folder, 'journal.db'))
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE journal (path)')
  const insert = db.prepare('INSERT INTO journal VALUES (?)')
  const path = join(folder, 'saved')
  return medianMs(count, () => {
    insert.run(path)
    fs.writeFileSync(`${path}.tmp`, text, { flush: true })
    fs.renameSync(`${path}.tmp`, path)
    const handle = fs.openSync(folder)
    fs.fsyncSync(handle)
    fs.closeSync(handle)
  }).finally(() => db.close())
}
