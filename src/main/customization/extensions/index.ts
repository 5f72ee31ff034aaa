// The user's extensions: those of the home, and of a trusted project. Each runs once, and again when its code changes.
import { phrase, type Phrase } from '@shared/i18n'
import { UserError } from '@shared/errors'
import type { Tool } from '../../api/tool'
import { isMcpName } from '../../mcp/names'
import { digestOf, importedCodeOf } from '../../settings/project'
import type { BoundHooks } from './bind'
import { isWithin, realPath } from '../../workspace/paths'
import type { Storage } from '../../workspace/storage'
import { isTrusted } from '../../workspace/grants'
import { extensionsIn, foldersOf, type Found } from './find'
import type { Loaded } from './load'

export interface Additions {
  /** Every tool, built in or added, including disabled ones. */
  tools: Tool[]
  hooks: BoundHooks[]
  guidance: string[]
  commands: Loaded['commands']
  warnings: Phrase[]
}

export interface Extensions {
  load(root?: string): Promise<Additions>
  /** What has been loaded so far. If more is to come, `onLoaded` is called when it has. */
  current(root: string | undefined, onLoaded: () => void): Additions
}

type Outcome = Loaded | { warning: Phrase }

function combine(ownTools: Tool[], outcomes: Outcome[]): Additions {
  const loaded = outcomes.filter((outcome) => 'file' in outcome)
  const warnings = outcomes.flatMap((outcome) => ('warning' in outcome ? outcome.warning : []))
  const tools = [...ownTools]
  for (const { file, tools: brought } of loaded) {
    for (const tool of brought) {
      const isTaken = tools.some(({ name }) => name === tool.name)
      if (isTaken || isMcpName(tool.name)) warnings.push(phrase('extension.clash', { file, name: tool.name }))
      else tools.push(tool)
    }
  }
  return {
    tools,
    warnings,
    hooks: loaded.map(({ hooks }) => hooks),
    guidance: loaded.flatMap(({ guidance }) => guidance ?? []),
    commands: loaded.flatMap(({ commands }) => commands),
  }
}

export function createExtensions(storage: Storage, ownTools: Tool[]): Extensions {
  const byFile = new Map<string, { stamp: string; loading: Promise<Outcome>; outcome?: Outcome }>()

  function started(found: Found, folder?: string, assertTrusted?: () => void) {
    const { file, stamp } = found
    const known = byFile.get(file)
    if (known?.stamp === stamp) return known
    // Trust covers that folder and its imports, and would not notice a change behind a link to a folder.
    const loading: Promise<Outcome> =
      folder !== undefined && !isWithin(folder, realPath(folder, file))
        ? Promise.resolve({ warning: phrase('extension.outside', { file }) })
        : import('./load').then(({ load }) => load(found, assertTrusted))
    const entry: NonNullable<typeof known> = { stamp, loading: loading.then((outcome) => (entry.outcome = outcome)) }
    byFile.set(file, entry)
    return entry
  }

  function startAll(root?: string) {
    const { own, projects } = foldersOf(storage.home, root)
    const brought = projects === undefined ? [] : extensionsIn(projects)
    const users = extensionsIn(own).map((found) => started(found))
    if (root === undefined || brought.length === 0 || !isTrusted(storage, root)) return users
    const imports = importedCodeOf(root)
    const digest = digestOf(root, [], imports)
    // An extension can import a file at any time, so also after the agent has changed that file in this turn.
    function assertTrusted(): void {
      if (root !== undefined && digestOf(root, [], imports) !== digest) throw new UserError('extension.untrusted')
    }
    const stamped = brought.map((found) => ({ ...found, stamp: `${found.stamp} ${digest}` }))
    return [...users, ...stamped.map((found) => started(found, projects, assertTrusted))]
  }

  const load: Extensions['load'] = async (root) =>
    combine(ownTools, await Promise.all(startAll(root).map(({ loading }) => loading)))

  return {
    load,
    current(root, onLoaded) {
      const all = startAll(root)
      if (all.some(({ outcome }) => !outcome)) void Promise.all(all.map(({ loading }) => loading)).then(onLoaded)
      return combine(
        ownTools,
        all.flatMap(({ outcome }) => outcome ?? []),
      )
    },
  }
}
