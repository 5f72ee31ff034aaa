// Turns needs and change sets into the facts that the policy decides on.
import { phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import type { ChangeSet } from '../api/files'
import type { FileAccess, Need } from '../api/tool'
import type { Decision } from '../policy/decision'
import { judgeFile } from '../policy/files'
import { isWithin, realPath } from '../workspace/paths'

export interface Judge {
  /** Before a call starts: by what it reads or runs. */
  needs(tool: string, needs: Need[]): Promise<Decision[]>
  /** Before the commit. */
  changes(tool: string, changes: ChangeSet): Decision[]
  /** Whether a file that a search found under `top` may be shown without a question of its own. */
  mayShow(path: string, top: string): boolean
}

/** `fullOutputs` are the files that results have named as their full output. */
export function createJudge(root: string, settings: Settings, fullOutputs: Set<string>): Judge {
  const file = (access: FileAccess, path: string): Decision =>
    judgeFile(settings, { access, inside: isWithin(root, path) })

  function need(need: Need): Decision[] {
    if (need.kind === 'command' || need.kind === 'input') return [{ verdict: 'ask', reason: phrase('policy.command') }]
    if (need.recursive) return [{ verdict: 'ask', reason: phrase('policy.recursive') }]
    const path = realPath(root, need.path, need)
    return need.kind === 'read' && !fullOutputs.has(path) ? [file('read', path)] : []
  }

  return {
    needs: (_tool, needs) => Promise.resolve(needs.flatMap(need)),
    changes: (_tool, changes) =>
      changes.flatMap(({ path, before, after, movedFrom }) => {
        if (after.kind === 'absent') return [file(before.kind === 'folder' ? 'removeDir' : 'removeFile', path)]
        const source = movedFrom ?? (before.kind === 'file' ? path : undefined)
        return [file('write', path), ...(source === undefined ? [] : [file('read', source)])]
      }),
    mayShow: () => true,
  }
}
