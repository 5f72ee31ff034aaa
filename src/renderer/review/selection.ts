import { useState } from 'react'
import type { FileDiff } from '@shared/views'

/** The file that a pane shows, out of those in its list. */
export function useSelectedFile<File extends FileDiff>(files: File[], initial?: string) {
  const [path, select] = useState(initial)
  // New folders come before the files in them, and have nothing to show.
  const file =
    files.find((one) => one.path === path) ??
    files.find(({ before, after }) => before.kind === 'file' || after.kind === 'file') ??
    files[0]

  function step(by: number) {
    const next = file && files[files.indexOf(file) + by]
    if (next) select(next.path)
  }
  return { file, select, step }
}
