// The settings files, joined with what the database holds on a project.
import { isDeepStrictEqual } from 'node:util'
import { UsageError, UserError } from '@shared/errors'
import { say } from '@shared/i18n'
import type { Grants } from './path-permissions'
import { loadSettings, settingsInputs, wasEmptied, type FlagSettings, type LoadedSettings } from '../settings/load'
import { listRules, setTrustedDigest, trustedDigest } from '../store/grants'
import type { Storage } from './storage'

const commandRulesOf = ({ db }: Storage, root: string): string[] =>
  listRules(db, root).flatMap(({ kind, text }) => (kind === 'command' ? text : []))

export function settingsFor(storage: Storage, root?: string, flags?: FlagSettings): LoadedSettings {
  const project =
    root === undefined
      ? undefined
      : { root, trustedDigest: trustedDigest(storage.db, root), commandRules: commandRulesOf(storage, root) }
  return loadSettings(storage.home, project, flags)
}

export const isTrusted = (storage: Storage, root: string): boolean => settingsFor(storage, root).trust?.trusted === true

export function setTrust(storage: Storage, root: string, digest?: string): void {
  if (digest !== undefined && settingsFor(storage, root).trust?.digest !== digest) throw new UserError('trust.changed')
  setTrustedDigest(storage.db, root, digest)
}

/**
 * Returns a function that gives what is allowed right now, so that an edit applies in the middle of a turn. While a
 * file is half saved, the last good settings stand. Throws if there are none to begin with.
 */
export function followGrants(storage: Storage, root: string, flags?: FlagSettings): () => Grants {
  const inputsNow = () => ({
    rules: listRules(storage.db, root),
    digest: trustedDigest(storage.db, root),
    files: settingsInputs(storage.home, root, flags),
  })
  let inputs = inputsNow()
  const first = settingsFor(storage, root, flags)
  if (first.unreadable) throw new UsageError('error.verbatim', { text: first.errors.map(say).join(' ') })
  let { settings } = first
  const givenServers = Object.keys(flags?.values?.mcpServers ?? {})
  return () => {
    const now = inputsNow()
    if (!isDeepStrictEqual(now, inputs) && !wasEmptied(inputs.files, now.files)) {
      const loaded = settingsFor(storage, root, flags)
      if (!loaded.unreadable) settings = loaded.settings
      inputs = now
    }
    return { settings, rules: now.rules, flagsFile: flags?.file, givenServers }
  }
}

/** For a conversation in which the user has accepted edits inside the project. A `deny` stands. */
export function acceptingEdits({ settings, ...grants }: Grants): Grants {
  const { permissions } = settings
  const cwdWriteFile = permissions.cwdWriteFile === 'deny' ? 'deny' : 'allow'
  return { ...grants, settings: { ...settings, permissions: { ...permissions, cwdWriteFile } } }
}
