// Carries the commands, and the output of the one on screen, to the window.
import type { Push } from '@shared/ipc'
import type { Terminal } from '../terminal'

export function createTerminalFeed(terminal: Terminal, send: (push: Push) => void) {
  let stopFollowing: (() => void) | undefined
  const pushSessions = (): void => send({ type: 'commands', sessions: terminal.sessions() })
  terminal.subscribe(pushSessions)

  function detach(): void {
    stopFollowing?.()
    stopFollowing = undefined
  }

  return {
    detach,
    attach(id: string, screenId: string): void {
      detach()
      stopFollowing = terminal.attach(id, (bytes) => send({ type: 'output', screenId, bytes }))
    },
    /** A window has loaded, and has no screen yet. */
    greet(): void {
      detach()
      pushSessions()
    },
  }
}
