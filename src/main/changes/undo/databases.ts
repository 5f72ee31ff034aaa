// A SQLite database and its log files make sense only together, and only while no program has them open.
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import { attempt, codeOf } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { Change } from '../../api/files'
import { nativePath } from '../../base/file-names'
import { lstatIfReachable } from '../../workspace/paths'
import { hashFile, type Blobs } from '../../workspace/write/blobs'
import { isOpaque, sameContent } from '../../workspace/write/state'

const HEADER = Buffer.from('SQLite format 3\0')
/** A database is a whole number of pages, and the smallest page has this size. */
const PAGE_BYTES = 512
const LOG_SUFFIX = /-(wal|shm|journal)$/
/** libuv's flag for opening a file on Windows without sharing it. */
const EXCLUSIVE = 0x10000000

/** Lists a database's files, the main file first. */
export const filesOfDatabase = (database: string): string[] =>
  ['', '-wal', '-journal', '-shm'].map((suffix) => database + suffix)

function startsLikeDatabase(file: string): boolean {
  if (!lstatIfReachable(file)?.isFile()) return false
  const start = Buffer.alloc(HEADER.length)
  const handle = attempt(() => fs.openSync(nativePath(file), 'r'))
  if (handle === undefined) return false
  fs.readSync(handle, start)
  fs.closeSync(handle)
  return start.equals(HEADER)
}

/** The databases that `steps` touch. One that is encrypted has no header, and is known by its log. */
export function databasesIn(blobs: Blobs, steps: Change[]): string[] {
  const isDatabase = (state: PathState): boolean =>
    state.kind === 'file' && state.size % PAGE_BYTES === 0 && startsLikeDatabase(blobs.pathOf(state.hash))
  const databases = new Set<string>()
  for (const step of steps) {
    const base = step.path.replace(LOG_SUFFIX, '')
    const isLog =
      base !== step.path && (startsLikeDatabase(base) || (step.path.endsWith('-wal') && fs.existsSync(base)))
    if (isLog) databases.add(base)
    else if (isOpaque(step) ? startsLikeDatabase(step.path) : isDatabase(step.before) || isDatabase(step.after))
      databases.add(step.path)
  }
  return [...databases]
}

/** Whether all of the database is as `steps` left it at the time `since`, so that taking them back gives a state that it once had. */
export async function isAsLeft(database: string, steps: Change[], since: number): Promise<boolean> {
  const contentOf = (state: PathState): string => (state.kind === 'file' && state.size > 0 ? state.hash : '')
  // The shared memory file is only an index of the log, which the first program to open the database builds anew.
  for (const path of filesOfDatabase(database).slice(0, -1)) {
    const own = steps.filter((step) => step.path === path)
    const last = own.at(-1)
    const stats = lstatIfReachable(path)
    if (own.some(isOpaque)) continue
    if (!last) {
      if (stats ? stats.size > 0 && stats.mtimeMs > since : path === database) return false
      continue
    }
    const now = stats?.isFile() && stats.size > 0 ? (await hashFile(path).catch(() => undefined))?.hash : ''
    const isUnbroken = own.every(({ before }, at) => sameContent(before, own[at - 1]?.after ?? before))
    if (!isUnbroken || now !== contentOf(last.after)) return false
  }
  return true
}

/** Another user's process, as in a container, hides its files. Its locks still show. */
function holderOnLinux(files: string[]): string | undefined {
  const named = (pid: string): string =>
    `${attempt(() => fs.readFileSync(`/proc/${pid}/comm`, 'utf8').trim()) ?? '?'}, ${pid}`
  const stats = files.flatMap((file) => attempt(() => fs.statSync(nativePath(file), { bigint: true })) ?? [])
  for (const pid of fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    for (const descriptor of attempt(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const link = `/proc/${pid}/fd/${descriptor}`
      // The name comes first, since a look at a file on a dead network drive would hang.
      const name = attempt(() => fs.readlinkSync(link))
        ?.split('/')
        .at(-1)
      if (!files.some((file) => file.endsWith(`/${name}`))) continue
      const open = attempt(() => fs.statSync(link, { bigint: true }))
      if (stats.some(({ dev, ino }) => dev === open?.dev && ino === open.ino)) return named(pid)
    }
  }
  const locks = (attempt(() => fs.readFileSync('/proc/locks', 'utf8')) ?? '').matchAll(/ (\d+) \w+:(\w+):(\d+) /g)
  const lock = [...locks].find(([, , minor = '', inode]) =>
    stats.some(({ dev, ino }) => String(ino) === inode && Number(dev & 0xffn) === (parseInt(minor, 16) & 0xff)),
  )
  return lock && named(lock[1] ?? '')
}

function isBusyOnWindows(file: string): boolean {
  try {
    fs.closeSync(fs.openSync(file, fs.constants.O_RDONLY | EXCLUSIVE))
    return false
  } catch (error) {
    return codeOf(error) === 'EBUSY'
  }
}

/** The name and id of a process that has the database open, even an idle one that holds no lock. */
export async function programHolding(database: string): Promise<string | undefined> {
  const files = filesOfDatabase(database).filter((file) => lstatIfReachable(file))
  if (files.length === 0) return undefined
  if (process.platform === 'linux') return holderOnLinux(files)
  if (process.platform === 'win32') return files.some(isBusyOnWindows) ? '?' : undefined
  // lsof fails if any one of the files is not open, and still prints the others.
  const listed = await new Promise<string>((done) =>
    execFile('/usr/sbin/lsof', ['-Fpc', '--', ...files], (_, stdout) => done(stdout)),
  )
  const [, pid, name] = /^p(\d+)\nc(.*)/.exec(listed) ?? []
  return pid && `${name}, ${pid}`
}
