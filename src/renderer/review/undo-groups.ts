import type { ReviewFile } from '@shared/review'
import type { UndoPreview } from '@shared/undo'

export interface Group {
  /** Those that ran while these files changed. None for the changes of tools. */
  commands: string[]
  files: ReviewFile[]
}

/** Each file is listed once, under all the commands that touched it. The changes of tools come first. */
function groupByCommand(files: ReviewFile[], commandsOf: Map<string, Set<string>>): Group[] {
  const groups = new Map<string, Group>([['[]', { commands: [], files: [] }]])
  for (const file of files) {
    const own = [...(commandsOf.get(file.path) ?? [])]
    const key = JSON.stringify(own)
    const group = groups.get(key) ?? { commands: own, files: [] }
    group.files.push(file)
    groups.set(key, group)
  }
  return [...groups.values()].filter((group) => group.files.length > 0)
}

export function groupFiles(files: ReviewFile[], undo?: UndoPreview): { doubtful: Group[]; others: Group[] } {
  const commandsOf = new Map<string, Set<string>>()
  for (const { command, paths } of undo?.commands ?? [])
    for (const path of paths) commandsOf.set(path, (commandsOf.get(path) ?? new Set<string>()).add(command))
  const doubtful = files.filter((file) => file.doubtful)
  const others = files.filter((file) => !file.doubtful)
  return { doubtful: groupByCommand(doubtful, commandsOf), others: groupByCommand(others, commandsOf) }
}
