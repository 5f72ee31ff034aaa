// What a process and all under it hold, as Linux tells it.
import { idsIn, processTable, readProc } from '../../src/main/terminal/processes'

const sum = (numbers) => numbers.reduce((total, one) => total + one, 0)

export async function usageOf(top) {
  const table = await processTable()
  const pids = [top]
  for (const pid of pids) pids.push(...table.filter(({ parent }) => parent === pid).map((child) => child.pid))
  const total = (count) => sum(pids.map(count))
  const descriptorsOf = (pid) => idsIn(`/proc/${pid}/fd`)
  const watchesOf = (pid, fd) => readProc(`${pid}/fdinfo/${fd}`)?.match(/^inotify /gm)?.length ?? 0
  return {
    processes: pids.length,
    threads: total((pid) => idsIn(`/proc/${pid}/task`).length),
    descriptors: total((pid) => descriptorsOf(pid).length),
    watches: total((pid) => sum(descriptorsOf(pid).map((fd) => watchesOf(pid, fd)))),
    privateMb: Math.round(total((pid) => Number(/RssAnon:\s*(\d+)/.exec(readProc(`${pid}/status`))?.[1] ?? 0)) / 1024),
  }
}
