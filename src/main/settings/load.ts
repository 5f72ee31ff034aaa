// Reads, validates and merges the settings of the user, the project and the command line.
import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { phraseOf, UsageError } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import { settingsSchema, type Settings, type Source } from '@shared/settings'
import type { ProjectOffer } from '@shared/trust'
import { readClaudeRules, valuesOfRules, warningsOfRules, type ClaudeRules } from './claude-rules'
import { readSettingsFile, type Json } from './file'
import { combine, keyOf, valuesOf, type Value } from './layers'
import { projectsClaudeSettings, repositorysClaudeSettings, usersClaudeSettings } from './other-agents'
import {
  codeFilesOf,
  contentOf,
  describeServers,
  digestOf,
  isRefusedToProjects,
  onlyRestricts,
  projectSettingsFile,
  quote,
  withoutRules,
  withRules,
} from './project'

/** Compiling a parser for the settings would take longer than their few parses. */
const NO_JIT = { jitless: true }

interface Report {
  /** Bad values, each replaced by a safe one. */
  errors: Phrase[]
  warnings: Phrase[]
}

const PERMISSION = /^permissions\.\w+$|^tools\..+\.(autoExecute|outsideWorkspace)$/

function put(data: Json, path: PropertyKey[], value: unknown): void {
  const parent = path.slice(0, -1).reduce<unknown>((inner, key) => (inner as Record<PropertyKey, unknown>)[key], data)
  const key = path.at(-1) ?? ''
  if (value !== undefined) Reflect.set(parent as object, key, value)
  else if (Array.isArray(parent)) parent.splice(Number(key), 1)
  else Reflect.deleteProperty(parent as object, key)
}

/** Reports unknown keys and bad values, and takes them out of `data`. A bad permission becomes `ask`. */
function removeInvalid(data: Json, file: string, report: Report): Json {
  // From the last to the first, so that taking an item out of a list moves none that is still to come.
  for (const issue of settingsSchema.safeParse(data, NO_JIT).error?.issues.toReversed() ?? []) {
    if (issue.code === 'unrecognized_keys') {
      for (const name of issue.keys) {
        report.warnings.push(phrase('settings.unknownKey', { file, key: [...issue.path, name].join('.') }))
        put(data, [...issue.path, name], undefined)
      }
    } else {
      const key = issue.path.join('.')
      const cause = issue.message.replace(/^Invalid \w+: /, '')
      report.errors.push(phrase('settings.badValue', { file, key, cause }))
      put(data, issue.path, PERMISSION.test(key) ? 'ask' : undefined)
    }
  }
  return data
}

export type { SettingEdit } from './file'

export interface FlagSettings {
  /** A settings file that `--settings` names. */
  file?: string
  /** In the shape of a settings file. */
  values?: Json
}

/** A project, with what the user's home holds on it. */
export interface ProjectGrants {
  root: string
  trustedDigest?: string
  commandRules: string[]
}

export interface LoadedSettings extends Report {
  settings: Settings
  /** By dotted key, such as `permissions.cwdWriteFile`; an item of a list is `commands.allow[npm test]`. */
  sources: Record<string, Source>
  /** The user's own file alone, which is what the settings window edits. */
  own: Settings
  /** Absent when the project brings no settings, extensions or servers. */
  offer?: ProjectOffer
  /** Set for every project, even one without settings, since a language server may still run its code. */
  trust?: Pick<ProjectOffer, 'digest' | 'trusted'>
  /** The user's settings file. */
  file: string
  /** A file could not be parsed, so nobody knows what it denies. No turn starts. */
  unreadable: boolean
}

type SettingsInputs = Record<string, Buffer | string>
type Loading = Report & { unreadable: boolean }

export const userSettingsFile = (home: string): string => join(home, 'settings.json')

function read(file: string, source: Source, loading: Loading): Value[] {
  try {
    if (source === 'flags' && !existsSync(file)) throw new UsageError('settings.missing', { file })
    return valuesOf(removeInvalid(readSettingsFile(file), file, loading), source)
  } catch (error) {
    loading.errors.push(phraseOf(error))
    loading.unreadable = true
    return []
  }
}

/** Other programs read `.mcp.json` too, and it denies nothing, so a fault in it only warns. */
function serversOf(root: string, warnings: Phrase[]): Value[] {
  const file = join(root, '.mcp.json')
  try {
    const { mcpServers } = readSettingsFile(file)
    return mcpServers ? valuesOf(removeInvalid({ mcpServers }, file, { errors: warnings, warnings }), 'project') : []
  } catch (error) {
    warnings.push(phraseOf(error))
    return []
  }
}

function readProject(
  { root, trustedDigest }: ProjectGrants,
  own: Settings,
  claudes: ClaudeRules[],
  loading: Loading,
): { values: Value[] } & Pick<LoadedSettings, 'offer' | 'trust'> {
  const file = projectSettingsFile(root)
  const values = read(file, 'project', loading).filter(({ path }) => path[0] !== '$schema')
  const files = codeFilesOf(root)

  const rules = claudes.filter(({ isProjects }) => isProjects)
  const allowed = rules.flatMap(({ file, commands }) =>
    commands.allow.map((rule) => ({ key: `.claude/${basename(file)}: allow`, value: quote(rule), refused: false })),
  )

  const digest = withRules(
    digestOf(root, values, files),
    rules.map(({ commands }) => commands),
  )
  const trusted = withoutRules(digest) === withoutRules(trustedDigest)
  const isAllTrusted = allowed.length > 0 ? digest === trustedDigest : trusted
  const trust = { digest, trusted }
  if (files.length === 0 && allowed.length === 0 && values.every(onlyRestricts)) return { values, trust }

  const isRefused = (item: Value): boolean => isRefusedToProjects(item, own)
  const changed = !isAllTrusted && trustedDigest !== undefined
  const refusedKeys = [...new Set(values.filter(isRefused).map(keyOf))].join(', ')
  if (!trusted) loading.warnings.push(phrase('settings.untrusted', { root }))
  else if (refusedKeys) loading.warnings.push(phrase('settings.refusedToProject', { file, keys: refusedKeys }))
  if (trusted && !isAllTrusted) loading.warnings.push(phrase('sources.rules.untrusted', { root }))

  const serverProblems: Phrase[] = []
  const servers = serversOf(root, serverProblems)
  if (trusted) loading.warnings.push(...serverProblems)

  const settings = values.map((item) => ({
    key: keyOf(item),
    value: JSON.stringify(item.value),
    refused: isRefused(item),
  }))
  return {
    values: [
      ...(trusted ? servers : []),
      ...values.filter((item) => onlyRestricts(item) || (trusted && !isRefused(item))),
    ],
    trust,
    offer: {
      digest,
      trusted: isAllTrusted,
      changed,
      settings: [...settings, ...allowed],
      files,
      servers: describeServers(servers),
      serverProblems,
    },
  }
}

/** All that `loadSettings` reads from the disk. Comparing this is far quicker than parsing and validating it again. */
export function settingsInputs(home: string, root: string, flags: FlagSettings = {}): SettingsInputs {
  const code = codeFilesOf(root).map((name) => join(root, name))
  const files = [
    userSettingsFile(home),
    projectSettingsFile(root),
    flags.file ?? [],
    code,
    usersClaudeSettings(),
    projectsClaudeSettings(root),
    repositorysClaudeSettings(root),
  ].flat()
  return Object.fromEntries(files.filter(existsSync).map((file) => [file, contentOf(file)]))
}

/** A save in place empties the file first. */
export const wasEmptied = (before: SettingsInputs, now: SettingsInputs): boolean =>
  Object.entries(now).some(([file, { length }]) => length === 0 && Boolean(before[file]?.length))

/** Flags beat the project's file, which beats the user's. */
export function loadSettings(home: string, project?: ProjectGrants, flags: FlagSettings = {}): LoadedSettings {
  const file = userSettingsFile(home)
  const loading: Loading = { errors: [], warnings: [], unreadable: false }
  const users = read(file, 'user', loading)
  const own = settingsSchema.parse(combine(users).data, NO_JIT)
  const claudes = readClaudeRules(project?.root, own.disabledSources)
  loading.warnings.push(...warningsOfRules(claudes))
  // With the home as a project's own .outrigger folder, that file is the user's and needs no trust.
  const {
    values = [],
    offer,
    trust,
  } = project && projectSettingsFile(project.root) !== file ? readProject(project, own, claudes, loading) : {}
  const { data, sources } = combine([
    ...users,
    ...values,
    ...valuesOfRules(claudes, offer?.trusted === true, project?.root),
    ...valuesOf({ commands: { allow: project?.commandRules ?? [] } }, 'saved'),
    ...(flags.file === undefined ? [] : read(flags.file, 'flags', loading)),
    ...valuesOf(removeInvalid(structuredClone(flags.values ?? {}), 'the command line', loading), 'flags'),
  ])
  const settings: Settings = settingsSchema.parse(data, NO_JIT)
  if (claudes.length > 0)
    settings.claudeRules = {
      ask: claudes.flatMap(({ commands }) => commands.ask),
      files: claudes.flatMap(({ files }) => files),
      hooks: claudes.flatMap(({ file, hookEvents: events }) => (events.length > 0 ? { file, events } : [])),
    }
  const isProjects = (key: string, item: string): boolean => sources[`${key}[${item}]`] === 'project'
  const lines = settings.checks.filter((line) => isProjects('checks', line))
  if (lines.length > 0)
    settings.projectChecks = {
      lines,
      deny: settings.commands.deny.filter((rule) => !isProjects('commands.deny', rule)),
    }
  return { settings, sources, own, offer, trust, file, ...loading }
}
