import type { ReviewFile } from '@shared/review'
import type { UndoPreview } from '@shared/undo'

export interface Group {
  /** Those that ran while these files changed. None for the changes of tools, which come first. */
  commands: string[]
  files: ReviewFile[]
}

/** Each file is listed once, under all the commands that touched it. */
export function groupByCommand(files: ReviewFile[], { commands }: UndoPreview): Group[] {
  const commandsOf = new Map<string, Set<string>>()
  for (const { command, paths } of commands)
    for (const path of paths) commandsOf.set(path, (commandsOf.get(path) ?? new Set<string>()).add(command))

  const groups = new Map<string, Group>([['[]', { commands: [], files: [] }]])
  for (const file of files) {
    const own = [...(commandsOf.get(file.path) ?? [])]
    const key = JSON.stringify(own)
    const group = groups.get(key) ?? { commands: own, files: [] }
    group.files.push(file)
    groups.set(key, group)
  }
  return [...groups.values()]
}
