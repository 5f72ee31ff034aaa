import { useLayoutEffect, useRef, type KeyboardEvent, type PointerEvent } from 'react'
import { t } from '@shared/i18n'
import { paneShares, setPaneShare, useArrangement } from '../state/layout'

const STEP = 2

/** The edge between the conversation and the pane. It sizes the grid that it stands in. */
export function Splitter() {
  const share = useArrangement((state) => state.paneShare)
  const edge = useRef<HTMLDivElement>(null)
  // Set directly, so that a drag does not render the conversation again.
  useLayoutEffect(() => edge.current?.parentElement?.style.setProperty('--pane-share', `${share}%`), [share])

  function grab(event: PointerEvent): void {
    // Or the drag would select text.
    event.preventDefault()
    event.currentTarget.setPointerCapture(event.pointerId)
  }

  function drag({ currentTarget, pointerId, clientX }: PointerEvent): void {
    const grid = currentTarget.hasPointerCapture(pointerId) && currentTarget.parentElement?.getBoundingClientRect()
    if (grid) setPaneShare(((grid.right - clientX) / grid.width) * 100)
  }

  function press(event: KeyboardEvent): void {
    const { least, usual, most } = paneShares
    const wanted = { ArrowLeft: share + STEP, ArrowRight: share - STEP, Home: least, End: most, Enter: usual }[
      event.key
    ]
    if (wanted === undefined) return
    event.preventDefault()
    setPaneShare(wanted)
  }

  return (
    <div
      ref={edge}
      className="splitter"
      role="separator"
      tabIndex={0}
      aria-label={t('layout.splitter')}
      aria-orientation="vertical"
      aria-valuemin={paneShares.least}
      aria-valuemax={paneShares.most}
      aria-valuenow={Math.round(share)}
      onPointerDown={grab}
      onPointerMove={drag}
      onDoubleClick={() => setPaneShare(paneShares.usual)}
      onKeyDown={press}
    />
  )
}
