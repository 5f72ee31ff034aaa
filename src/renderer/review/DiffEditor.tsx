import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
  type ReactNode,
  type Ref,
} from 'react'
import { useDiffLayout } from '../state/reviews'
import { createDiffView, type DiffView, type Sides } from './diff-view'
import type { Editor } from './monaco'

// Monaco hides its view zones from assistive technology. So they only keep room free, and the controls lie in a layer
// above the editor that scrolls with it: moving the focus to one that is out of sight scrolls the editor too.

export interface Insert {
  key: string
  /** A line of the right-hand side; 0 is above the first line. */
  afterLine: number
  height: number
  render: () => ReactNode
}

/** Beyond this, only the inserts near the viewport are drawn. */
const MANY = 150
const PAGE = 1000

function InsertLayer({ code, text, inserts }: { code: Editor.ICodeEditor; text: string; inserts: Insert[] }) {
  const layer = useRef<HTMLDivElement>(null)
  const sorted = inserts.toSorted((a, b) => a.afterLine - b.afterLine)
  const shape = sorted.map(({ key, afterLine }) => `${key}@${afterLine}`).join()
  const [placed, setPlaced] = useState({ tops: new Map<string, number>(), height: 0 })
  const [page, setPage] = useState(0)

  const place = useEffectEvent(() => {
    const tops = new Map<string, number>()
    const lines = code.getModel()?.getLineCount() ?? 0
    let free = 0
    for (const { key, afterLine, height } of sorted) {
      const top = Math.max(free, afterLine === 0 ? 0 : code.getBottomForLineNumber(Math.min(afterLine, lines)))
      tops.set(key, top)
      free = top + height
    }
    setPlaced({ tops, height: code.getScrollHeight() })
  })

  const zones = useRef(new Map<string, string>())
  const reserve = useEffectEvent(() => {
    const old = zones.current
    zones.current = new Map()
    code.changeViewZones((accessor) => {
      for (const { key, afterLine, height } of sorted) {
        // Monaco moves a zone when the text changes, so none is kept across a change.
        const name = `${key}@${afterLine}@${code.getModel()?.getVersionId()}`
        // The ordinal puts it before Monaco's own zones, such as the removed lines of the inline view.
        const zone = { afterLineNumber: afterLine, heightInPx: height, ordinal: 0, showInHiddenAreas: true }
        zones.current.set(name, old.get(name) ?? accessor.addZone({ ...zone, domNode: document.createElement('div') }))
        old.delete(name)
      }
      for (const id of old.values()) accessor.removeZone(id)
    })
  })

  // This is not a layout effect, because the editor must have the new text first.
  useEffect(() => reserve(), [code, shape, text])

  useEffect(() => {
    let frame = 0
    function schedule() {
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(() => place())
    }
    schedule()
    const listeners = [
      code.onDidContentSizeChange(schedule),
      code.onDidChangeHiddenAreas(schedule),
      code.onDidLayoutChange(schedule),
      code.onDidScrollChange(({ scrollTop, scrollTopChanged }) => {
        // Scrolling forces a layout, and a change of height alone needs none.
        if (!scrollTopChanged) return
        layer.current?.scrollTo({ top: scrollTop })
        setPage(Math.floor(scrollTop / PAGE))
      }),
    ]
    return () => {
      cancelAnimationFrame(frame)
      for (const listener of listeners) listener.dispose()
    }
  }, [code, shape, text])

  useLayoutEffect(() => void layer.current?.scrollTo({ top: code.getScrollTop() }), [code, placed])

  const isNear = (top: number) => top > (page - 1) * PAGE && top < (page + 2) * PAGE + innerHeight
  return (
    <div
      ref={layer}
      className="insert-layer"
      onScroll={({ currentTarget: { scrollTop, scrollHeight } }) => {
        // While the layer is not yet as high as the editor, its position is not the user's doing.
        const isCurrent = Math.abs(scrollHeight - code.getScrollHeight()) <= 1
        if (isCurrent && Math.abs(scrollTop - code.getScrollTop()) > 1) code.setScrollTop(scrollTop)
      }}
      onWheel={({ deltaY }) => code.setScrollTop(code.getScrollTop() + deltaY)}
    >
      <div style={{ height: placed.height }}>
        {sorted.map(({ key, height, render }) => {
          const top = placed.tops.get(key)
          if (top === undefined || (sorted.length > MANY && !isNear(top))) return undefined
          return (
            <div key={key} className="insert" style={{ top, height }}>
              {render()}
            </div>
          )
        })}
      </div>
    </div>
  )
}

export interface DiffHandle {
  reveal: (line: number) => void
  cursorLine: () => number
}

interface Props {
  ref?: Ref<DiffHandle>
  path: string
  sides: Sides
  inserts?: Insert[]
  /** Without this handler, the right-hand side is read-only. */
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
