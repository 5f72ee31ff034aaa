import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, UsageError, UserError } from '@shared/errors'
import { realPath, showPath } from '../workspace/paths'
import { realFolder } from '../workspace/projects'
import { onInterrupt } from './console'
import { appImage } from './launcher'
import { parseFlags, withCore } from './subcommand'

/** An app that cannot start, for want of a library or a display, says so within this time. */
const WATCH_START_MS = 1500

/** The app's arguments for `PATH[:A-B]`. With neither a path nor a project, it opens where it last was. */
async function argumentsFor(target: string | undefined, project: string | undefined): Promise<string[]> {
  if (target === undefined && project === undefined) return []
  // A file may itself have a name that ends like a range.
  const withRange = target && !existsSync(target) ? /^(.+)(:\d+(?:-\d+)?)$/.exec(target) : null
  const name = withRange?.[1] ?? target ?? '.'
  const range = withRange?.[2] ?? ''
  const path = realPath(realFolder('.'), name)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw new UsageError('cli.noPath', { path: name })

  return withCore((core) => {
    const { root } = core.openProject(project ?? (stats.isDirectory() ? path : core.findProjectRoot(dirname(path))))
    return stats.isDirectory() ? [root] : [root, `--compose=${showPath(root, path)}${range}`]
  })
}

/** The program that opens a window, and its first arguments. */
function appCommand(appRoot: string): [string, ...string[]] {
  // An AppImage's files go away with this process, so the app needs a mount of its own.
  if (appRoot.endsWith('.asar')) return [appImage() ?? process.execPath]
  // The Windows package runs the command line on Node, from `resources`.
  if (appRoot.endsWith('.asar.unpacked')) return [join(appRoot, '..', '..', 'Outrigger.exe')]
  if (process.versions.electron) return [process.execPath, appRoot]
  try {
    // Outside Electron, its package exports the path of its executable, which it first downloads if need be.
    return [createRequire(join(appRoot, 'package.json'))('electron') as string, appRoot]
  } catch {
    throw new UserError('package.noElectron')
  }
}

async function startApp(appRoot: string, args: string[], showsOutput: boolean): Promise<ChildProcess> {
  const [program, ...first] = appCommand(appRoot)
  try {
    const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : []
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
    const output = showsOutput ? 'inherit' : 'ignore'
    const app = spawn(program, [...asRoot, ...first, ...args], {
      detached: true,
      stdio: ['ignore', output, output],
      env,
    })
    await once(app, 'spawn')
    return app
  } catch (error) {
    throw new UserError('cli.appFailed', { cause: messageOf(error).split('\n')[0] ?? '' })
  }
}

export async function open(args: string[], appRoot: string): Promise<number> {
  const { values, positionals } = parseFlags(args, { wait: { type: 'boolean' } })
  if (positionals.length > 1) throw new UsageError('cli.onePath')
  const appArguments = await argumentsFor(positionals[0], values.project)
  const { DISPLAY, WAYLAND_DISPLAY } = process.env
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) throw new UserError('cli.noDisplay')

  const { wait = false } = values
  const app = await startApp(appRoot, appArguments, wait)
  // It has a process group of its own, so it hears each signal once: a second would skip its clean-up.
  if (wait) onInterrupt(() => app.killed || app.kill('SIGTERM'))
  const exited = once(app, 'exit') as Promise<[number | null, string?]>
  const [code, signal] = await (wait ? exited : Promise.race([exited, sleep(WATCH_START_MS, [0])]))
  app.unref()
  if (code === 0 || app.killed) return 0
  throw new UserError(wait ? 'cli.appEnded' : 'cli.appFailed', { cause: String(code ?? signal) })
}
