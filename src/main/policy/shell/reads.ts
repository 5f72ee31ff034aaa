// Judges the paths that a line opens: those of redirects, and those of read-only commands.
import { resolve } from 'node:path'
import { phrase, type Phrase } from '@shared/i18n'
import type { Decision } from '../decision'
import { holdsCredential } from '../credentials'
import { credentialsInSettings } from '../git-credentials'
import { isKnown, type Facts, type GitSetting, type Word } from './line'
import { riskyKey } from './read-only-git'
import type { Reading } from './reading'

export const STREAMS = /^\/dev\/(null|stdout|stderr)$/
/** These lead to the network, or elsewhere for the command than for us. */
const SPECIAL = /^\/(proc|dev)\/(?!shm\/)/

export const expanded = (facts: Facts, { text, kind }: Word): string =>
  kind === 'home' ? facts.userHome + text.slice(1) : text

function judgePath(facts: Facts, folder: string, access: 'read' | 'write', path: string): Decision[] {
  if (STREAMS.test(path)) return []
  const real = SPECIAL.test(resolve(folder, path)) ? undefined : facts.realPath(folder, path)
  return [
    real === undefined
      ? { verdict: 'ask', reason: phrase('shell.pathUnknown', { path }) }
      : facts.file(access, real, facts.realPath(folder, path, { link: true })),
  ]
}

export function judgeRedirect(facts: Facts, folder: string, access: 'read' | 'write', target: Word): Decision[] {
  if (target.kind === 'pipe') return []
  if (isKnown(target)) return judgePath(facts, folder, access, expanded(facts, target))
  // Unknown as it is, the path may plainly lead to a place that is denied or protected.
  const plain = judgePath(facts, folder, access, target.text.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, facts.userHome))
  return [
    { verdict: 'ask', reason: phrase('shell.pathUnknown', { path: target.text }) },
    ...plain.filter(({ verdict, personOnly }) => verdict === 'deny' || personOnly),
  ]
}

/** For a listed program in a form that is not listed: its operands may still plainly name what is denied or secret. */
export function judgeOperands(facts: Facts, folder: string, [name, ...args]: Word[]): Decision[] {
  const operands = args
    .filter(({ text }) => !text.startsWith('-'))
    .slice(/^(sed|grep|rg|awk|jq)$/.test(name?.text ?? '') ? 1 : 0)
  if (
    /^(echo|printf|true|false|basename|dirname|tr|which|git|date|sleep|exit|set|command|type|hostname|id|nproc|seq)$/.test(
      name?.text ?? '',
    )
  )
    return []
  return operands
    .flatMap((word) => judgePath(facts, folder, 'read', expanded(facts, word)))
    .filter(({ verdict, guardsContent, rule }) => verdict === 'deny' || (verdict === 'ask' && guardsContent && !rule))
}

function isCredential({ key, value = '' }: GitSetting): boolean {
  const name = key.split('.').at(-1) ?? ''
  const isNamedSo = /token|pass|secret|(?<!signing)key|auth(?!or)|cookie|header/.test(name)
  if (isNamedSo && !/^(true|false|)$/.test(value)) return true
  return holdsCredential(`${key} ${value}`) || credentialsInSettings(`${key}\n${name} = ${value}`).length > 0
}

/** The mask on a command's output would miss a credential that a pipe has cut up or recoded. */
function judgeSettings(settings: GitSetting[], starts: string[]): Decision[] {
  const isShown = ({ key }: GitSetting): boolean =>
    starts.some((start) => key.toLowerCase().startsWith(start.toLowerCase()))
  const found = settings.filter(isShown).find(isCredential)
  // The middle of a key can be an address with the credential in it.
  const key = found?.key.replace(/\..*\./s, '.*.')
  return key ? [{ verdict: 'ask', reason: phrase('shell.gitCredential', { key }), guardsContent: true }] : []
}

/** `doubt` says why the command cannot count as read-only in this folder after all. `missesPath`: it searches a path that is not there now. */
export async function judgeReading(
  facts: Facts,
  start: string,
  command: string,
  { paths, below, git, touched = [] }: Reading,
): Promise<{ decisions: Decision[]; doubt?: Phrase; missesPath?: boolean }> {
  const unchecked = phrase('shell.unchecked', { command })
  const folder = git ? facts.realPath(start, git.folder) : start
  if (folder === undefined) return { decisions: [], doubt: unchecked }
  const read = (base: string, names: string[]): Decision[] =>
    names.flatMap((name) => judgePath(facts, base, 'read', name))
  const decisions = [...read(folder, paths), ...read(start, touched).filter(({ verdict }) => verdict !== 'allow')]
  const also = (base: string, names: string[] | undefined) => ({
    decisions: [...decisions, ...read(base, names ?? []).filter(({ verdict }) => verdict !== 'allow')],
    doubt: names ? undefined : unchecked,
  })
  if (decisions.some(({ verdict }) => verdict === 'deny')) return { decisions }
  if (below) {
    // ripgrep fails on a path that is not there, and models often guess at folders.
    const present = paths.filter((path) => facts.exists(folder, path))
    const secrets = present.length > 0 ? await facts.secretsFound(folder, [...below, '--', ...present]) : []
    return { ...also(folder, secrets), missesPath: present.length < paths.length }
  }
  if (!git) return { decisions }

  if (git.mustExist?.some((path) => !facts.exists(folder, path))) return { decisions, doubt: unchecked }
  if (git.settings) {
    const settings = await facts.gitSettings(folder)
    if (!settings) return { decisions, doubt: unchecked }
    decisions.push(...judgeSettings(settings, git.settings))
  }

  const repository = await facts.repository(folder)
  // Without a repository, `git diff` compares any two folders.
  if (repository === 'none') return { decisions, doubt: git.listing && paths.length > 2 ? unchecked : undefined }
  if (!repository) return { decisions, doubt: unchecked }
  decisions.push(...read(repository.top, git.fromTop))
  // An included file may be any file, a secret too.
  if (git.settings && repository.keys.some((key) => /^include(if)?\./.test(key))) return { decisions, doubt: unchecked }
  // Printing a setting starts none of the programs that settings name.
  if (git.settings) return { decisions }
  const key = riskyKey(repository.keys)
  if (key !== undefined) return { decisions, doubt: phrase('shell.gitSetting', { command, key }) }
  if (repository.hasIndexHook) return { decisions, doubt: phrase('shell.gitHook', { command }) }
  return also(repository.top, await facts.shownByGit(folder, git))
}
