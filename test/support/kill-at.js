// Preloaded into a process, kills it just after the nth call of a file system function on a path under a folder.
import fs from 'node:fs'

const { name, nth, under, flags } = JSON.parse(process.env.KILL_AT)
const real = fs[name]
let calls = 0
fs[name] = (path, ...rest) => {
  const result = real(path, ...rest)
  const counts = String(path).startsWith(under) && (!flags || rest[0] === flags)
  if (counts && ++calls === nth) process.kill(process.pid, 'SIGKILL')
  return result
}
