import { useEffect } from 'react'
import { useCommands } from '../state/commands'
import { offerTerminal } from '../state/layout'
import { paneCovers } from '../ui/media'

/** A command that is over sooner is not worth moving the conversation aside for. */
const OFFER_AFTER_MS = 1000

/** Opens the pane for a command that takes a while, where it can stand beside the conversation. */
export function useTerminalOffer(conversationId?: string): void {
  const id = useCommands(
    ({ sessions }) => sessions.findLast((other) => other.conversationId === conversationId && !other.end)?.id,
  )
  useEffect(() => {
    if (!id || paneCovers.matches) return
    const timer = setTimeout(offerTerminal, OFFER_AFTER_MS)
    return () => clearTimeout(timer)
  }, [id])
}
