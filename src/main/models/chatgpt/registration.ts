// What outlasts a sign-out, and is no secret: this installation's id, and the client that OpenAI issued for the account.
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { attempt, causeOf, UserError } from '@shared/errors'
import { renameFile } from '../../base/rename'
import type { Hosts } from './hosts'

const registrationSchema = z.object({
  hostId: z.string(),
  client: z
    .object({
      id: z.string(),
      /** Absent until an ID token has proved whose client it is. */
      subject: z.string().optional(),
      email: z.string().optional(),
      /** The user left out the use of the plan, and is asked again only if the next sign-in says so. */
      needsConsent: z.boolean().optional(),
    })
    .optional(),
  hasUsedPlan: z.boolean().optional(),
})
export type Registration = z.output<typeof registrationSchema>

function fileOf(home: string, { issuer }: Hosts): string {
  const name = createHash('sha256').update(issuer).digest('hex').slice(0, 16)
  return join(home, 'sign-ins', `chatgpt-${name}.json`)
}

/** A damaged one counts as none, since the next sign-in registers again. */
export const readRegistration = (home: string, hosts: Hosts): Registration | undefined =>
  attempt(() => registrationSchema.parse(JSON.parse(readFileSync(fileOf(home, hosts), 'utf8'))))

export function saveRegistration(home: string, hosts: Hosts, registration: Registration): void {
  const path = fileOf(home, hosts)
  const temporary = `${path}.${process.pid}.tmp`
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    writeFileSync(temporary, JSON.stringify(registration), { mode: 0o600, flush: true })
    renameFile(temporary, path)
  } catch (error) {
    throw new UserError('signIn.storage', { path, cause: causeOf(error) })
  }
}
