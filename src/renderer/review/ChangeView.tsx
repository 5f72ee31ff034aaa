// A change as one continuous diff, with its toolbar and its tree. Without a review it is read-only.
import './change-view.css'
import './review.css'
import { ChevronDown, Columns2, ListTree, Rows2 } from 'lucide-react'
import { Popover } from 'radix-ui'
import { useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react'
import { flushSync } from 'react-dom'
import { t } from '@shared/i18n'
import type { Review, Tally } from '@shared/review'
import { useDiffLayout } from '../state/reviews'
import { Button, IconButton } from '../ui/Button'
import { PopoverPanel } from '../ui/PopoverPanel'
import { DiffList } from './DiffList'
import type { ListedFile } from './files'
import { FileSection } from './FileSection'
import { FileTree } from './FileTree'
import { KeyHints } from './KeyHints'
import { LineCounts } from './marks'
import { useReviewKeys } from './review-keys'
import { createScrollKeeper } from './scroll-keeper'
import { useSelection } from './selection'

/** As in change-view.css. */
const TREE_WIDTH = 230
/** The least widths for code: about 65 characters inline, and 55 on each of two sides. */
const LEAST_INLINE = 560
const LEAST_SIDE_BY_SIDE = 920

/** Scrolls to a file, or without a path to the notes above the first. */
export type Show = (path?: string) => void

interface Props {
  /** In the order to show them, such as that of `inTreeOrder`. */
  files: ListedFile[]
  review?: Review
  /** A word or two on what kind of change this is. */
  label?: string
  /** The file to scroll to at first. */
  initialPath?: string
  /** What stands above a file, by its path. */
  headings?: Map<string, ReactNode>
  /** What stands above the first file, and scrolls with it. */
  notes?: ReactNode
  tools?: (show: Show) => ReactNode
  foot?: (show: Show) => ReactNode
}

function useWidth() {
  const view = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(0)
  useLayoutEffect(() => {
    const element = view.current
    if (!element) return
    // A tab that is behind another has no width, and keeps its layout.
    const measure = () => setWidth((known) => element.clientWidth || known)
    const sizes = new ResizeObserver(measure)
    sizes.observe(element)
    measure()
    return () => sizes.disconnect()
  }, [])
  return [view, width] as const
}

/** Progress is counted in hunks, as the main button counts. */
const Progress = ({ total, undecided }: Tally) => (
  <span title={t('review.decided.hint')}>
    {' · '}
    {t('review.decided', { count: total, number: (total - undecided).toLocaleString(), total: total.toLocaleString() })}
  </span>
)

export function ChangeView({ files, review, label, initialPath, headings, notes, tools, foot }: Props) {
  const [view, width] = useWidth()
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const keeper = useMemo(() => (scroller ? createScrollKeeper(scroller) : undefined), [scroller])
  const selection = useSelection(files, keeper, initialPath)
  const { inline, hidesTree } = useDiffLayout()
  const [isTreeOver, setTreeOver] = useState(false)
  const hasTreeRoom = width >= TREE_WIDTH + LEAST_INLINE && files.length > 1
  const isTreeBeside = hasTreeRoom && !hidesTree
  const hasRoomForTwo = width - (isTreeBeside ? TREE_WIDTH : 0) >= LEAST_SIDE_BY_SIDE

  function show(path?: string): void {
    setTreeOver(false)
    if (path === undefined) scroller?.scrollTo({ top: 0 })
    else selection.select({ path, hunk: 0 }, 'top')
    scroller?.focus()
  }

  function openTree(): void {
    if (!hasTreeRoom) return setTreeOver(true)
    flushSync(() => useDiffLayout.setState({ hidesTree: false }))
    view.current?.querySelector<HTMLElement>('.file-tree input')?.focus()
  }

  const onKeyDown = useReviewKeys({ files, review, selection, scroller, onFilter: openTree })
  const tree = <FileTree files={files} review={review} selected={selection.stop?.path} onSelect={show} />
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0)
  // Hunks are counted only from the first choice on, and never for an undo.
  const isDeciding = review && !review.undo && files.some(({ choice }) => choice)

  return (
    <div ref={view} className="change-view" onKeyDown={onKeyDown}>
      <div className="review-tools">
        {label && <span className="review-kind">{label}</span>}
        <Popover.Root
          open={isTreeOver && !hasTreeRoom}
          onOpenChange={(open) => (hasTreeRoom ? useDiffLayout.setState({ hidesTree: !hidesTree }) : setTreeOver(open))}
        >
          <Popover.Trigger asChild>
            <Button look="quiet" {...(hasTreeRoom && { 'aria-expanded': isTreeBeside, 'aria-haspopup': false })}>
              <ListTree aria-hidden />
              {t('review.tree')}
              {!hasTreeRoom && <ChevronDown aria-hidden />}
            </Button>
          </Popover.Trigger>
          <PopoverPanel
            className="tree-overlay"
            aria-label={t('review.files')}
            align="start"
            onCloseAutoFocus={(event) => {
              event.preventDefault()
              if (document.activeElement === document.body) scroller?.focus()
            }}
          >
            {tree}
          </PopoverPanel>
        </Popover.Root>
        <p className="review-progress clip" role="status">
          {t('review.count', { count: files.length })}
          {isDeciding && <Progress {...review.tally} />}
        </p>
        <LineCounts added={total('added')} removed={total('removed')} />
        <span className="grow" />
        {tools?.(show)}
        {hasRoomForTwo && (
          <IconButton
            icon={inline ? Columns2 : Rows2}
            label={t(inline ? 'review.sideBySide' : 'review.inline')}
            onClick={() => useDiffLayout.setState({ inline: !inline })}
          />
        )}
        <KeyHints review={review} />
      </div>
      <div className="review-body">
        {isTreeBeside && tree}
        <div ref={setScroller} className="diff-scroller" role="group" aria-label={t('review.diff')} tabIndex={0}>
          <div className="review-notes">{notes}</div>
          {scroller && keeper && (
            <DiffList
              scroller={scroller}
              keeper={keeper}
              files={files}
              selected={selection.stop?.path}
              isSideBySide={hasRoomForTwo && !inline}
              isFolded={selection.isFolded}
              onRest={selection.followScroll}
              renderFile={(file, slot) => (
                <FileSection
                  key={file.path}
                  file={file}
                  review={review}
                  heading={headings?.get(file.path)}
                  slot={slot}
                  selection={selection}
                />
              )}
            />
          )}
        </div>
      </div>
      {foot?.(show)}
    </div>
  )
}
