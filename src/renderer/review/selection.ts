// What is selected, folded and being commented on in a continuous diff.
import { useEffect, useRef, useState } from 'react'
import type { DiffHandle } from './DiffEditor'
import type { ListedFile } from './files'
import type { Alignment, ScrollKeeper, Stop } from './scroll-keeper'

export type Selection = ReturnType<typeof useSelection>

/** `initial` is a file to open and scroll to. */
export function useSelection(files: ListedFile[], keeper: ScrollKeeper | undefined, initial?: string) {
  const [chosen, setChosen] = useState<Stop | undefined>(initial === undefined ? undefined : { path: initial, hunk: 0 })
  /** Keys wait in a queue, so each must see where the one before it has led, rendered or not. */
  const latest = useRef(chosen)
  const [folds, setFolds] = useState(new Map(initial === undefined ? [] : [[initial, false]]))
  const [commenting, setCommenting] = useState<{ path: string; line: number }>()
  const editors = useRef(new Map<string, DiffHandle>())

  useEffect(() => {
    if (initial === undefined) return
    keeper?.hold('top')
    keeper?.settle()
  }, [keeper, initial])

  const orFirst = (stop?: Stop): Stop | undefined =>
    files.some(({ path }) => path === stop?.path) ? stop : files[0] && { path: files[0].path, hunk: 0 }
  const isFolded = ({ path, generated }: ListedFile): boolean => folds.get(path) ?? generated === true
  const setFolded = (path: string, folded: boolean) => setFolds((known) => new Map(known).set(path, folded))

  /** With an alignment, the list scrolls to it. */
  function select({ path, hunk }: Stop, alignment?: Alignment): void {
    latest.current = { path, hunk }
    keeper?.hold(alignment)
    setChosen(latest.current)
  }

  return {
    stop: orFirst(chosen),
    latestStop: () => orFirst(latest.current),
    select,
    followScroll(): void {
      const stop = keeper?.stopInSight()
      if (stop) select(stop)
    },
    isFolded,
    toggleFold(file: ListedFile): void {
      setFolded(file.path, !isFolded(file))
      // Either way the mark may end up out of sight, and the next key would then act on another file.
      select({ path: file.path, hunk: 0 }, 'near')
    },
    editorOf: (path: string) => editors.current.get(path),
    setEditor(path: string, editor: DiffHandle | null): void {
      if (editor) editors.current.set(path, editor)
      else editors.current.delete(path)
    },
    commenting,
    comment(path: string, line: number): void {
      keeper?.hold(undefined)
      setFolded(path, false)
      setCommenting({ path, line })
    },
    endComment: (path: string, line: number): void =>
      setCommenting((open) => (open?.path === path && open.line === line ? undefined : open)),
  }
}
