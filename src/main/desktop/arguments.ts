import { resolve } from 'node:path'
import type { Launch } from '../service/window-state'

/**
 * A second instance sends its launch to the first. The message is ASCII, because Chromium trims bytes that look like
 * white space off it, which can cut a non-Latin name.
 */
export const packLaunch = (launch: Launch): { launch: string } => ({
  launch: encodeURIComponent(JSON.stringify(launch)),
})

/** Checked by hand, since zod is not loaded before the window. */
export function unpackLaunch(data: unknown): Launch {
  const { launch } = data as ReturnType<typeof packLaunch>
  const { folder, compose } = JSON.parse(decodeURIComponent(launch)) as Record<string, unknown>
  const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined)
  return { folder: textOf(folder), compose: textOf(compose) }
}

const composeFlag = '--compose='

/** Chromium's flags may stand anywhere. Unpackaged, the first plain argument is the app itself. */
export function parseLaunch(argv: string[], cwd: string, packaged: boolean): Launch {
  const args = argv.slice(1)
  const folder = args.filter((arg) => !arg.startsWith('-'))[packaged ? 0 : 1]
  const compose = args.find((arg) => arg.startsWith(composeFlag))?.slice(composeFlag.length)
  return { folder: folder && resolve(cwd, folder), compose }
}
