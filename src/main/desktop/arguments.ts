import { resolve } from 'node:path'
import { z } from 'zod'

/** What a start asks for. A second instance sends it to the first. */
const launchSchema = z.object({ folder: z.string().optional(), compose: z.string().optional() })
export type Launch = z.output<typeof launchSchema>

/** Chromium trims bytes that look like white space off the message, which can cut a non-Latin name, so it is ASCII. */
export const packLaunch = (launch: Launch): { launch: string } => ({
  launch: encodeURIComponent(JSON.stringify(launch)),
})

export const unpackLaunch = (data: unknown): Launch =>
  launchSchema.parse(JSON.parse(decodeURIComponent(z.object({ launch: z.string() }).parse(data).launch)))

const composeFlag = '--compose='

/** Chromium's flags may stand anywhere. Unpackaged, the first plain argument is the app itself. */
export function parseLaunch(argv: string[], cwd: string, packaged: boolean): Launch {
  const args = argv.slice(1)
  const folder = args.filter((arg) => !arg.startsWith('-'))[packaged ? 0 : 1]
  const compose = args.find((arg) => arg.startsWith(composeFlag))?.slice(composeFlag.length)
  return { folder: folder && resolve(cwd, folder), compose }
}
