import { useEffectEvent, useImperativeHandle, useLayoutEffect, useRef, useState, type Ref } from 'react'
import { useDiffLayout } from '../state/reviews'
import { createDiffView, type DiffView, type Sides } from './diff-view'
import { InsertLayer, type Insert } from './InsertLayer'

export interface DiffHandle {
  reveal: (line: number) => void
  cursorLine: () => number
}

interface Props {
  ref?: Ref<DiffHandle>
  path: string
  sides: Sides
  inserts?: Insert[]
  /** Without it, the right-hand side is read-only. */
  onEdit?: (text: string) => void
  onLineClick?: (line: number) => void
}

export default function DiffEditor({ ref, path, sides, inserts, onEdit, onLineClick }: Props) {
  const host = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<DiffView>()
  const inline = useDiffLayout((state) => state.inline)
  const wasEmpty = sides.original === ''
  const isEmpty = sides.modified === ''
  // A new or removed file has only one side worth the space.
  const renderSideBySide = !inline && !wasEmpty && !isEmpty
  const readOnly = !onEdit

  const edited = useEffectEvent((text: string) => onEdit?.(text))
  const clicked = useEffectEvent((line: number) => onLineClick?.(line))
  const create = useEffectEvent((element: HTMLElement, signal: AbortSignal) =>
    createDiffView(
      element,
      { path, sides, renderSideBySide, onEdit: (text) => edited(text), onLineClick: (line) => clicked(line) },
      signal,
    ),
  )

  useLayoutEffect(() => {
    if (!host.current) return
    const life = new AbortController()
    create(host.current, life.signal).then(setView, (error: unknown) => life.signal.aborted || reportError(error))
    return () => life.abort()
  }, [])
  useLayoutEffect(() => view?.configure(renderSideBySide, readOnly), [view, renderSideBySide, readOnly])
  useLayoutEffect(() => view?.show(sides), [view, sides])

  useImperativeHandle(ref, () => ({
    reveal(lineNumber) {
      view?.code.setPosition({ lineNumber, column: 1 })
      view?.code.revealLineInCenter(lineNumber)
    },
    cursorLine: () => view?.code.getPosition()?.lineNumber ?? 1,
  }))

  return (
    <div className="diff-editor" data-is-empty={isEmpty} data-was-empty={wasEmpty} data-comments={Boolean(onLineClick)}>
      <div ref={host} className="diff-host" />
      {view && inserts && <InsertLayer code={view.code} text={sides.modified} inserts={inserts} />}
    </div>
  )
}
