import './conversation.css'
import './controls.css'
import './turn.css'
import { ArrowDown } from 'lucide-react'
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import { phrase, t } from '@shared/i18n'
import type { Transcript } from '@shared/ipc'
import { ApprovalInTranscript } from '../approvals/PendingApproval'
import { useApp } from '../state/app'
import { useOpenConversation } from '../state/drafts'
import { IconButton } from '../ui/Button'
import { ListContext, useListState } from './context'
import { closeFind, loadEarlier, reveal, useFind, useMatchHighlights, useTarget, type Target } from './find'
import { FindBar } from './FindBar'
import { MessageRow } from './MessageRow'
import type { Row } from './row'
import { classOf, NOT_STORED, rowsOfEntries, rowsOfLiveTurn } from './rows'
import { OVERSCAN, useFollowEnd, useScrollAnchor } from './scrolling'

const Gap = () => <div className="messages-gap" />
const components = { Header: Gap, Footer: ApprovalInTranscript }

/** The index of the origin's row. Earlier rows count down from it, so a row keeps its index and its place. */
const ORIGIN_INDEX = 10_000_000
/** The next page is fetched this many rows before it is needed. */
const ROWS_AHEAD = 5

interface MessageListProps {
  projectId: number
  transcript: Transcript
  origin: number
  runsElsewhere: boolean
}

function MessageList({ projectId, transcript, origin, runsElsewhere }: MessageListProps) {
  const { conversationId, entries, changedTurns, usage, hasEarlier, live } = transcript
  const idle = !live && !runsElsewhere
  const frame = useRef<HTMLDivElement>(null)
  const list = useRef<VirtuosoHandle>(null)
  const { attach, scrollIfFollowing, resume, pause, following } = useFollowEnd()

  // A run of the checks is a turn of its own, so the turn before it has ended.
  const isChecking = useOpenConversation()?.isChecking
  const isLastTurnOpen = !idle && !isChecking
  const stored = useMemo(
    () => rowsOfEntries({ entries, changedTurns, usage }, isLastTurnOpen),
    [entries, changedTurns, usage, isLastTurnOpen],
  )
  const rows = useMemo((): Row[] => {
    if (live) return [...stored, ...rowsOfLiveTurn(live)]
    if (!runsElsewhere) return stored
    return [...stored, { kind: 'progress', title: phrase('ui.runsElsewhere'), entryId: NOT_STORED }]
  }, [stored, live, runsElsewhere])
  const firstIndex = useMemo(() => ORIGIN_INDEX - stored.filter((row) => row.entryId < origin).length, [stored, origin])
  // The list stays blank while it seeks a row, which a conversation that has just begun can do without.
  // It seeks again for as long as rows keep coming, so a number would pull a running turn back.
  const [firstShown] = useState(() => (rows.length > 3 ? ({ index: 'LAST', align: 'end' } as const) : 0))

  const isLive = live !== undefined
  useEffect(() => {
    if (!isLive) return
    // The switch to a branch or the visit to a hit is over, and must not hold the list back from the new turn.
    if (useTarget.getState().target?.focus || useFind.getState().openings === 0) void reveal(undefined)
    resume()
  }, [isLive, resume])

  const [topIndex, setTopIndex] = useState(Infinity)
  const needsEarlier = hasEarlier && topIndex - firstIndex < ROWS_AHEAD
  const firstId = entries[0]?.id
  useEffect(() => {
    if (needsEarlier && firstId !== undefined) void loadEarlier(firstId - 1)
  }, [needsEarlier, firstId])

  const target = useTarget((state) => state.target)
  const [reached, setReached] = useState<Target>()
  const seek = useEffectEvent((to: Target) => {
    const index = rows.findIndex((row) => row.entryId >= to.entryId)
    if (index < 0) return
    list.current?.scrollIntoView({ index, align: 'center', done: () => setReached(to) })
  })
  useEffect(() => {
    if (!target) return
    pause()
    // Rows that were just put in front shift the list over the next two frames, which would undo the move.
    let request = 0
    const after = (frames: number) => {
      if (frames === 0) seek(target)
      else request = requestAnimationFrame(() => after(frames - 1))
    }
    after(3)
    return () => cancelAnimationFrame(request)
  }, [target, pause])
  useMatchHighlights(frame, target, reached === target)
  useScrollAnchor(frame, list, firstIndex, target)

  const state = useListState({ projectId, conversationId, idle })

  return (
    <div ref={frame} className="transcript-list">
      <ListContext value={state}>
        <Virtuoso
          ref={list}
          className="messages"
          role="region"
          aria-label={t('ui.conversation')}
          data={rows}
          components={components}
          scrollerRef={attach}
          totalListHeightChanged={scrollIfFollowing}
          firstItemIndex={firstIndex}
          initialTopMostItemIndex={firstShown}
          rangeChanged={({ startIndex }) => setTopIndex(startIndex)}
          increaseViewportBy={OVERSCAN}
          skipAnimationFrameInResizeObserver
          // A row that opens under the pointer stays there. What other buttons do is reported at the list's end.
          onClickCapture={({ target }) => {
            if (!isLive && target instanceof Element && target.closest('[aria-expanded], .row-user')) pause()
          }}
          itemContent={(index, row) => (
            <div className={classOf(row)} data-entry={'rows' in row ? undefined : row.entryId}>
              <MessageRow row={row} id={`row:${index}`} isLast={idle && row.entryId === entries.at(-1)?.id} />
            </div>
          )}
        />
      </ListContext>
      {!following && (
        <IconButton look={undefined} className="to-end" icon={ArrowDown} label={t('ui.toEnd')} onClick={resume} />
      )}
    </div>
  )
}

interface Props {
  projectId: number
  conversationId: string
  runsElsewhere: boolean
}

/** The entry that the list counts its rows from. A branch without it starts a new list. */
function useOrigin({ entries = [] }: Partial<Transcript> = {}): number {
  const first = entries[0]?.id ?? 0
  const [origin, setOrigin] = useState(first)
  if (origin === first || entries.some(({ id }) => id === origin)) return origin
  setOrigin(first)
  return first
}

export function Messages({ projectId, conversationId, runsElsewhere }: Props) {
  const transcript = useApp((state) => state.transcript)
  const finding = useFind((state) => state.openings > 0)
  const origin = useOrigin(transcript)
  useEffect(() => closeFind, [])
  return (
    <div className="transcript">
      {finding && <FindBar conversationId={conversationId} />}
      {transcript && (
        <MessageList
          key={origin}
          projectId={projectId}
          transcript={transcript}
          origin={origin}
          runsElsewhere={runsElsewhere}
        />
      )}
    </div>
  )
}
