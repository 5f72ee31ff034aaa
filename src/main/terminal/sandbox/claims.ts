// What each sandbox has put on disk, recorded first, so that none of it outlasts a crash.
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { attempt } from '@shared/errors'
import { isAlive, self } from '../../base/process-identity'

export interface Claim {
  /** The folder of all records, and this one's name in it. */
  records: string
  name: string
  /** Holds the sandbox's sockets and the command's temporary folder. */
  scratch: string
  /** Empty folders that stand where a protected path does not exist, as Linux can mount only over something. */
  placeholders: string[]
}

const RECORD_NAME = /^sandbox-(\d+)-(\d+)-[0-9a-f]+$/

function claimsIn(records: string): Claim[] {
  return (attempt(() => fs.readdirSync(records)) ?? [])
    .filter((name) => RECORD_NAME.test(name))
    .flatMap((name) => attempt(() => JSON.parse(fs.readFileSync(join(records, name), 'utf8')) as Claim) ?? [])
}

/** Folders, since git lists no empty one and looks past an empty `.git`. */
export function makeClaim(home: string, places: string[]): Claim {
  const records = join(home, 'running')
  const random = randomBytes(6).toString('hex')
  const shared = claimsIn(records).flatMap(({ placeholders }) => placeholders)
  const claim = {
    records,
    name: `sandbox-${self.replace(':', '-')}-${random}`,
    // Short, because a socket's path holds about a hundred bytes.
    scratch: join(fs.realpathSync(process.platform === 'darwin' ? '/tmp' : tmpdir()), `outrigger-${random}`),
    placeholders: places.filter((place) => shared.includes(place) || !attempt(() => fs.lstatSync(place))),
  }
  fs.writeFileSync(join(records, claim.name), JSON.stringify(claim), { mode: 0o600 })
  // Where we cannot make one, neither can the command.
  for (const place of claim.placeholders) attempt(() => fs.mkdirSync(place))
  return claim
}

/**
 * A placeholder stays while another sandbox names it, as removing it would lift that one's mount. The host process
 * runs this function from its source text, so it may use nothing but its parameters.
 */
export function release(files: typeof fs, { records, name, scratch, placeholders }: Claim): void {
  const quietly = <Value>(act: () => Value): Value | undefined => {
    try {
      return act()
    } catch {
      // It is gone already, or someone has put it to use.
      return undefined
    }
  }
  if (!files.existsSync(`${records}/${name}`) && !files.existsSync(scratch)) return
  // First, or two sandboxes that end together would each leave the placeholders to the other.
  quietly(() => files.unlinkSync(`${records}/${name}`))
  const others = (quietly(() => files.readdirSync(records)) ?? [])
    .filter((other) => other.startsWith('sandbox-'))
    .map((other) => quietly(() => files.readFileSync(`${records}/${other}`, 'utf8')))
    .join()
  for (const place of placeholders) if (!others.includes(JSON.stringify(place))) quietly(() => files.rmdirSync(place))
  quietly(() => files.rmSync(scratch, { recursive: true, force: true }))
}

/** Releases what dead owners left. */
export function recoverClaims(home: string): void {
  for (const claim of claimsIn(join(home, 'running'))) {
    const [, pid, start] = RECORD_NAME.exec(claim.name) ?? []
    if (pid && !isAlive(`${pid}:${start}`)) release(fs, claim)
  }
}
