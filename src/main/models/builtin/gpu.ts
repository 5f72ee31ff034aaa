// The engine's CUDA and Vulkan builds. They are too large for every install, so they go into the home folder on request.
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { spawn } from 'cross-spawn'
import { causeOf, UsageError, UserError } from '@shared/errors'
import { optionalDependencies } from '../../../../package.json'
import { renameFile } from '../../base/rename'
import { gpuFolderOf } from './choices'
import { forkEngine } from './host'
import type { Hardware } from './probe'
import probePath from './probe?modulePath'

const BUILDS = { cuda: ['cuda', 'cuda-ext'], vulkan: ['vulkan'] }
const SYSTEMS: Record<string, string> = { 'linux-x64': 'linux-x64', 'win32-x64': 'win-x64' }

type Build = keyof typeof BUILDS
export const isGpuBuild = (name: string): name is Build => Object.hasOwn(BUILDS, name)

/** The engine takes only builds of its own version. */
export function gpuPackages(build: Build, system = `${process.platform}-${process.arch}`): Record<string, string> {
  const prefix = SYSTEMS[system]
  if (!prefix) throw new UsageError('builtin.gpu.noBuild', { build, system })
  const version = optionalDependencies['node-llama-cpp']
  return Object.fromEntries(BUILDS[build].map((name) => [`@node-llama-cpp/${prefix}-${name}`, version]))
}

export const removeGpuBuild = (home: string): Promise<void> => rm(gpuFolderOf(home), { recursive: true, force: true })

/** The user's npm knows their registry, proxy and certificates. An earlier build stays until the new one is whole. */
export async function installGpuBuild(home: string, build: Build, signal: AbortSignal): Promise<void> {
  const dependencies = gpuPackages(build)
  const work = await mkdtemp(`${gpuFolderOf(home)}-`)
  try {
    await writeFile(join(work, 'package.json'), JSON.stringify({ private: true, dependencies }))
    const flags = ['--global=false', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']
    const npm = spawn('npm', ['install', ...flags], { cwd: work, stdio: ['ignore', 2, 2] })
    signal.addEventListener('abort', () => npm.kill())
    const [code] = await once(npm, 'exit').catch((error: unknown) => {
      throw new UserError('builtin.gpu.noNpm', { cause: causeOf(error) })
    })
    signal.throwIfAborted()
    if (code !== 0) throw new UserError('builtin.gpu.notInstalled', { build })
    await removeGpuBuild(home)
    renameFile(work, gpuFolderOf(home))
  } finally {
    await rm(work, { recursive: true, force: true, maxRetries: 3 })
  }
}

export function engineHardware(home: string): Promise<Hardware> {
  const { child, ended } = forkEngine(probePath, [gpuFolderOf(home)])
  return new Promise((resolve, reject) => {
    child.on('message', resolve)
    child.on('close', () => void ended.then((cause) => reject(new UserError('builtin.noEngine', { cause }))))
  })
}
