// What the window has open, with the turns and reviews that go on there.
import type { Conversation, Project } from '@shared/conversation'
import { phraseOf, UserError } from '@shared/errors'
import type { Input, Push } from '@shared/ipc'
import type { LiveEvent } from '@shared/live'
import type { Todo } from '@shared/workflow'
import type { Core } from '../app/core'
import type { Launch } from './arguments'
import { createFeed } from './feed'
import { loadPlace, savePlace } from './place'

interface Outlets {
  send: (push: Push) => void
  /** Hears of each turn's start, questions and end. */
  notify: (conversation: Conversation, event: LiveEvent) => void
}

export type Desk = ReturnType<typeof createDesk>

export function createDesk(core: Core, placeFile: string, { send, notify }: Outlets) {
  const place = loadPlace(placeFile)
  let project: Project | undefined
  const openId = () => project && place.conversations[project.id]

  const { turns, reviews } = core
  const feed = createFeed({ core, turns, reviews, place, project: () => project, openId }, send)

  function showTurn(conversation: Conversation, event: LiveEvent): void {
    if (conversation.id === openId()) {
      if (event.type === 'turn_end') feed.pushChangedTurns(conversation.id)
      feed.send({ type: 'turn', conversationId: conversation.id, event })
    }
    if (event.type === 'entry') feed.pushStored()
    if (!['turn_start', 'questions', 'turn_end'].includes(event.type)) return
    feed.refresh()
    notify(core.conversation(conversation.id) ?? conversation, event)
  }

  const unsubscribe = turns.subscribe((event) => {
    if (event.type === 'turn') showTurn(event.conversation, event.event)
    else if (event.type === 'unsent') feed.send(event)
    else if (event.type === 'progress') feed.pushProgress(event.conversationId, event.progress)
    else if (event.conversationId === openId()) (event.type === 'reviews' ? feed.pushReviews : feed.refreshView)()
  })

  function conversationWith(id: string): Conversation {
    const conversation = core.conversation(id)
    if (!conversation) throw new UserError('ui.gone')
    return conversation
  }

  function projectWith(id: number): Project {
    const found = project?.id === id ? project : core.recentProjects().find((recent) => recent.id === id)
    if (!found) throw new UserError('ui.gone')
    return found
  }

  function openFolder(folder: string): void {
    project = core.openProject(folder)
    place.root = project.root
    savePlace(placeFile, place)
    feed.refreshView()
  }

  function openConversation(id?: string): void {
    const root = id && conversationWith(id).root
    if (root && root !== project?.root) openFolder(root)
    if (!project) return
    place.conversations[project.id] = id
    savePlace(placeFile, place)
    feed.refreshView()
  }

  function deleteConversation(id: string): void {
    core.history.delete(id)
    if (id === openId()) openConversation()
    else feed.refresh()
  }

  async function startTurn(
    { projectId, conversationId, message, replaces, compact, mode }: Input<'turn.start'>,
    todos?: Todo[],
  ) {
    const target = conversationId ? conversationWith(conversationId) : projectWith(projectId)
    if (message ? !message.text.trim() && !message.attachments?.length : !conversationId || replaces !== undefined)
      throw new UserError('ui.badRequest')
    const before = openId()
    try {
      const {
        conversation: { id },
      } = await turns.start({ answers: 'reviews', in: target, ...message, replaces, compact, mode, todos })
      if (replaces !== undefined) feed.refreshView()
      // Unless the user has gone elsewhere meanwhile.
      if (!conversationId && project?.id === projectId && openId() === before) openConversation(id)
      return { conversationId: id }
    } catch (error) {
      // The cause may be a settings file that has changed since it was last read.
      feed.refresh()
      throw error
    }
  }

  function launch({ folder, compose }: Launch): void {
    const wanted = folder ?? (project ? undefined : place.root)
    try {
      if (wanted) openFolder(wanted)
      if (compose) feed.deliver({ type: 'compose', text: compose })
    } catch (error) {
      feed.deliver({ type: 'notice', notice: { level: 'error', text: phraseOf(error) } })
    }
  }

  return {
    core,
    turns,
    reviews,
    terminalFeed: feed.terminal,
    send: feed.send,
    greet: feed.greet,
    refresh: feed.refresh,
    refreshView: feed.refreshView,
    project: () => project,
    rootOf: (id: number) => projectWith(id).root,
    conversationWith,
    launch,
    openFolder,
    openConversation,
    deleteConversation,
    startTurn,
    markIntroduced(root: string): void {
      place.introduced.push(root)
      savePlace(placeFile, place)
    },
    /** Shows the outcome even of a failure, whose cause is often a file that has changed. */
    change(action: () => void): void {
      try {
        action()
      } finally {
        feed.refresh()
      }
    },
    async close(): Promise<void> {
      unsubscribe()
      await Promise.all([feed.close(), core.close()])
    },
  }
}
