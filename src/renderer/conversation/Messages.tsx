import './conversation.css'
import './controls.css'
import { useEffect, useState } from 'react'
import type { Transcript } from '@shared/ipc'
import { useApp } from '../state/app'
import { closeFind, useFind } from './find'
import { FindBar } from './FindBar'
import { MessageList } from './MessageList'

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
      {transcript && <MessageList key={origin} {...{ projectId, transcript, origin, runsElsewhere }} />}
    </div>
  )
}
