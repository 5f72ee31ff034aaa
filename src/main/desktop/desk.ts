// What the window has open, and the pushes that keep it up to date.
import type { Conversation, EntryBody, Message, Project } from '@shared/conversation'
import { phraseOf, UserError } from '@shared/errors'
import type { Input, Overview, Push } from '@shared/ipc'
import type { LiveEvent } from '@shared/live'
import type { Preset } from '@shared/presets'
import type { Todo } from '@shared/workflow'
import type { Core } from '../app/core'
import { chosenModelName } from '../models'
import { watchSettings } from '../settings/watch'
import type { Launch } from './arguments'
import { watchDocuments } from './document-watch'
import { shownExhibits } from './exhibits'
import { loadPlace, savePlace } from './place'
import { createReviewWatch } from './review-watch'
import { saveChanges, savePreset, settingsProblems, settingsView } from './settings'
import { createTerminalFeed } from './terminals'
import { createTurns } from './turns'

const pollInterval = 1000
const storedDelay = 200

type Attention = 'waiting' | 'done' | 'failed'
type AttentionListener = (conversation: Conversation, why: Attention) => void

function attentionFor(event: LiveEvent): Attention | undefined {
  if (event.type === 'questions') return event.questions.length > 0 ? 'waiting' : undefined
  if (event.type !== 'turn_end' || event.reason === 'stopped') return undefined
  return event.reason === 'done' ? 'done' : 'failed'
}

export type Desk = ReturnType<typeof createDesk>

export function createDesk(core: Core, placeFile: string, send: (push: Push) => void) {
  const place = loadPlace(placeFile)
  let project: Project | undefined
  let closed = false
  let watch: { root?: string; close: () => Promise<unknown> } | undefined
  let runningElsewhere: string[] = []
  let storedTimer: NodeJS.Timeout | undefined
  let dataVersion = core.dataVersion()
  /** Pushes that must not be lost, held until a window listens. */
  let held: Push[] | undefined = core.recovered.map((text) => ({ type: 'notice', notice: { level: 'info', text } }))

  const openId = () => project && place.conversations[project.id]
  const deliver = (push: Push) => (held ? void held.push(push) : send(push))

  const terminalFeed = createTerminalFeed(core.terminal, send)
  const attentive: AttentionListener[] = []
  const reviews = core.openReviews({ tell, rewound, changed: (id) => id === openId() && pushReviews() })
  const watchReviewed = createReviewWatch((path) => {
    // The review may have closed meanwhile, and it looks at the disk again before it writes.
    reviews.noticeSave(openId() ?? '', path).catch(() => {})
  })
  const turns = createTurns(core, reviews, {
    event(conversation, event) {
      if (closed) return
      if (conversation.id === openId()) send({ type: 'turn', conversationId: conversation.id, event })
      if (['turn_start', 'questions', 'turn_end'].includes(event.type)) pushOverview()
      if (event.type === 'entry') pushStored()
      const why = attentionFor(event)
      if (why) for (const listener of attentive) listener(core.conversation(conversation.id) ?? conversation, why)
    },
    leftOver(conversationId, messages, feedback) {
      for (const body of feedback) tell(conversationId, body)
      if (messages.length > 0 && !closed) send({ type: 'unsent', conversationId, messages })
    },
  })

  /** At the running turn's next step, or else straight into the conversation. */
  function tell(conversationId: string, body: EntryBody): void {
    if (turns.tell(conversationId, body)) return
    core.history.append(conversationId, body)
    if (conversationId === openId() && !closed) pushView()
  }

  function rewound(conversationId: string, message?: Message): void {
    if (conversationId === openId()) pushView()
    if (message) send({ type: 'unsent', conversationId, messages: [message] })
  }

  function pushReviews(): void {
    if (closed) return
    const conversationId = openId()
    if (conversationId) send({ type: 'reviews', conversationId, reviews: reviews.list(conversationId) })
    void watchReviewed(conversationId ? reviews.paths(conversationId) : [])
  }

  function listed(conversation: Conversation): Overview['conversations'][number] {
    const runsElsewhere = conversation.running && !turns.live(conversation.id)
    const activity = runsElsewhere ? 'running' : turns.activity(({ id }) => id === conversation.id)
    return { ...conversation, activity, runsElsewhere }
  }

  function overview(): Overview {
    const loaded = core.settings(project?.root)
    const { settings, file } = loaded
    const { tools, warnings } = core.extensions.current(project?.root, refresh)
    loaded.warnings.push(...warnings)
    const conversations = project ? core.conversations(project.id).map(listed) : []
    runningElsewhere = conversations.filter(({ runsElsewhere }) => runsElsewhere).map(({ id }) => id)
    return {
      project,
      projects: core
        .recentProjects()
        .map((recent) => ({ ...recent, activity: turns.activity(({ projectId }) => projectId === recent.id) })),
      conversations,
      model: chosenModelName(settings),
      theme: settings.theme,
      locale: loaded.own.locale,
      editor: settings.editor,
      settingsFile: file,
      settingsProblems: settingsProblems(loaded),
      settings: settingsView(core, loaded, tools, project?.root),
      exhibits: shownExhibits(),
      firstOpening: project !== undefined && !place.introduced.includes(project.root),
    }
  }

  /** Once for a burst of writes, since each makes the memory window search again. */
  function pushStored(): void {
    storedTimer ??= setTimeout(() => {
      storedTimer = undefined
      if (!closed) send({ type: 'stored' })
    }, storedDelay)
  }

  function pushOverview(): void {
    pushStored()
    send({ type: 'overview', overview: overview() })
  }

  const refresh = () => (closed ? undefined : pushOverview())

  /** Not before a window listens, so that it never delays the start. */
  function watchOpenProject(): void {
    if (held || closed || (watch && watch.root === project?.root)) return
    void watch?.close()
    const root = project?.root
    const stops = [
      watchSettings(core.settings().file, root, refresh),
      ...(root ? [watchDocuments(root, pushStored)] : []),
    ]
    watch = { root, close: () => Promise.all(stops.map((stop) => stop())) }
  }

  function pushView(): void {
    const id = openId()
    const conversation = id && core.conversation(id)
    const transcript =
      id && conversation
        ? {
            conversationId: id,
            ...core.history.page(id),
            changedTurns: core.history.changedTurns(id),
            undoneTurns: core.undo.undoneTurns(conversation),
            usage: core.history.usageByTurn(id),
            ...core.workflow.stateOf(id),
            live: turns.live(id),
          }
        : undefined
    send({ type: 'view', overview: overview(), transcript })
    pushReviews()
    pushStored()
  }

  function openFolder(folder: string): void {
    project = core.openProject(folder)
    place.root = project.root
    savePlace(placeFile, place)
    pushView()
    watchOpenProject()
  }

  function conversationWith(id: string): Conversation {
    const conversation = core.conversation(id)
    if (!conversation) throw new UserError('ui.gone')
    return conversation
  }

  function deleteConversation(id: string): void {
    core.history.delete(id)
    if (id === openId()) openConversation()
    else pushOverview()
  }

  function openConversation(id?: string): void {
    const root = id && conversationWith(id).root
    if (root && root !== project?.root) openFolder(root)
    if (!project) return
    place.conversations[project.id] = id
    savePlace(placeFile, place)
    pushView()
  }

  function projectWith(id: number): Project {
    const found = project?.id === id ? project : core.recentProjects().find((recent) => recent.id === id)
    if (!found) throw new UserError('ui.gone')
    return found
  }

  function setUp({ projectId, preset, rules }: Input<'project.setUp'>): void {
    const { root } = projectWith(projectId)
    if (preset) savePreset(core, preset)
    core.saveRules(root, rules)
    place.introduced.push(root)
    savePlace(placeFile, place)
  }

  function chooseModel(model: string): void {
    core.saveSettings([{ path: ['model'], value: model }])
    refresh()
    if (core.settings(project?.root).settings.model !== model) throw new UserError('picker.overridden')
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
      const { id } = await turns.start({ in: target, ...message, replaces, compact, mode, todos })
      if (replaces !== undefined) pushView()
      // Unless the user has gone elsewhere meanwhile.
      if (!conversationId && project?.id === projectId && openId() === before) openConversation(id)
      return { conversationId: id }
    } catch (error) {
      // The cause may be a settings file that has changed since it was last read.
      pushOverview()
      throw error
    }
  }

  function launch({ folder, compose }: Launch): void {
    const wanted = folder ?? (project ? undefined : place.root)
    try {
      if (wanted) openFolder(wanted)
      if (compose) deliver({ type: 'compose', text: compose })
    } catch (error) {
      deliver({ type: 'notice', notice: { level: 'error', text: phraseOf(error) } })
    }
  }

  // A command may end long after its turn.
  core.onCompared(() => closed || turns.live(openId() ?? '') || pushView())

  const poll = setInterval(() => {
    const version = core.dataVersion()
    // A process that is killed writes nothing to say so.
    const hasEnded = runningElsewhere.some((id) => !core.conversation(id)?.running)
    if (version === dataVersion && !hasEnded) return
    dataVersion = version
    // While we run the open conversation, nobody else can write to it.
    if (turns.live(openId() ?? '')) pushOverview()
    else pushView()
  }, pollInterval)

  return {
    core,
    turns,
    reviews,
    terminalFeed,
    send: (push: Push) => (closed ? undefined : send(push)),
    conversationWith,
    deleteConversation,
    refreshView: pushView,
    rewound,
    onAttention: (listener: AttentionListener) => void attentive.push(listener),
    launch,
    openFolder,
    openConversation,
    startTurn,
    chooseModel,
    openRoot: () => project?.root,
    openProjectId: () => project?.id,
    openProject: (id: number) => openFolder(projectWith(id).root),
    rootOf: (id: number) => projectWith(id).root,
    setUp,
    saveChange: (change: Input<'settings.change'>) => saveChanges(core, [change]),
    savePreset: (preset: Preset) => savePreset(core, preset),
    refresh,
    /** Shows the outcome even of a failure, whose cause is often a file that has changed. */
    change(action: () => void): void {
      try {
        action()
      } finally {
        refresh()
      }
    },
    /** A window has loaded, for the first time or again. */
    greet(): void {
      pushView()
      held?.forEach(send)
      held = undefined
      terminalFeed.greet()
      watchOpenProject()
    },
    async close(): Promise<void> {
      closed = true
      clearInterval(poll)
      await Promise.all([watch?.close(), watchReviewed([]), core.close()])
    },
  }
}
