// An editor needs a session's id before the first message, which is when a conversation gets its own.
// An empty file named SESSION.CONVERSATION joins the two, and several processes can add theirs without a lock.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const folderIn = (home: string): string => join(home, 'acp')

export function joinIds(home: string, sessionId: string, conversationId: string): void {
  mkdirSync(folderIn(home), { recursive: true })
  writeFileSync(join(folderIn(home), `${sessionId}.${conversationId}`), '')
}

/** By conversation. One that began elsewhere goes by its own id. */
export function sessionIds(home: string): Map<string, string> {
  const names = existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : []
  return new Map(
    names.map((name) => name.split('.')).map(([session = '', conversation = '']) => [conversation, session]),
  )
}

export const conversationIdOf = (home: string, sessionId: string): string =>
  [...sessionIds(home)].find(([, session]) => session === sessionId)?.[0] ?? sessionId
