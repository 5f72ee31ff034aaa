import './conversation.css'
import { ArrowDown, RotateCw } from 'lucide-react'
import { useCallback, useEffect, useMemo, useState } from 'react'
import { Virtuoso } from 'react-virtuoso'
import { phrase, t } from '@shared/i18n'
import { act, useApp } from '../state/app'
import { Button, IconButton, singleClick } from '../ui/Button'
import { useFollow } from './follow'
import { MessageRow } from './MessageRow'
import { rowsOfEntry, rowsOfLiveTurn, type Row } from './rows'

const Gap = () => <div className="messages-gap" />
const components = { Header: Gap, Footer: Gap }

interface Props {
  projectId: number
  conversationId: string
  runsElsewhere: boolean
}

export function Messages({ projectId, conversationId, runsElsewhere }: Props) {
  const entries = useApp((state) => state.transcript?.entries)
  const live = useApp((state) => state.transcript?.live)
  // Kept here, because a row that scrolls out of view is unmounted.
  const [opened, setOpened] = useState<Record<number, boolean>>({})
  const { attach, keepUp, resume, pause, following } = useFollow()

  const stored = useMemo(() => entries?.flatMap(rowsOfEntry) ?? [], [entries])
  const rows = useMemo((): Row[] => {
    if (live) return [...stored, ...rowsOfLiveTurn(live)]
    return runsElsewhere ? [...stored, { kind: 'progress', title: phrase('ui.runsElsewhere') }] : stored
  }, [stored, live, runsElsewhere])
  // The list stays blank while it seeks a row, which a conversation that has just begun can do without.
  const [firstShown] = useState(() => (rows.length > 3 ? { index: rows.length - 1, align: 'end' as const } : 0))

  const isLive = live !== undefined
  useEffect(() => {
    if (isLive) resume()
  }, [isLive, resume])

  const toggle = useCallback(
    (index: number) => {
      if (!isLive) pause()
      setOpened((current) => ({ ...current, [index]: !current[index] }))
    },
    [isLive, pause],
  )

  const retry = (
    <Button onClick={singleClick(() => act('turn.start', { projectId, conversationId }))}>
      <RotateCw aria-hidden />
      {t('ui.retry')}
    </Button>
  )
  const endsInFailure = (row: Row, index: number) =>
    index === rows.length - 1 && row.kind === 'notice' && row.notice.level === 'error'

  return (
    <>
      <Virtuoso
        className="messages"
        role="region"
        aria-label={t('ui.conversation')}
        data={rows}
        components={components}
        scrollerRef={attach}
        totalListHeightChanged={keepUp}
        initialTopMostItemIndex={firstShown}
        increaseViewportBy={800}
        itemContent={(index, row) => (
          <div className={`column row row-${row.kind}`}>
            <MessageRow
              row={row}
              index={index}
              open={opened[index] ?? false}
              onToggle={toggle}
              action={endsInFailure(row, index) ? retry : undefined}
            />
          </div>
        )}
      />
      {!following && (
        <IconButton look={undefined} className="to-end" icon={ArrowDown} label={t('ui.toEnd')} onClick={resume} />
      )}
    </>
  )
}
