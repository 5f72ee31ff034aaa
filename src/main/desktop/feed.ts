// The pushes that keep the window up to date with what it has open, whoever changes that.
import type { Project } from '@shared/conversation'
import type { Overview, Push } from '@shared/ipc'
import type { UndoProgress } from '@shared/undo'
import type { Core } from '../app/core'
import type { Reviews } from '../changes/review'
import type { Place } from './place'
import { createProjectWatch } from './project-watch'
import { createReviewWatch } from './review-watch'
import { overviewOf, transcriptOf } from './snapshots'
import { watchStore } from './store-watch'
import { createTerminalFeed } from './terminals'
import type { ConversationManager } from '../conversation/manager'

const STORED_DELAY_MS = 200
/** The watchers and the login shell wait this long, so that they do not slow the first drawing. */
const SETTLE_MS = 500

interface Subject {
  core: Core
  turns: ConversationManager
  reviews: Reviews
  place: Place
  project: () => Project | undefined
  openId: () => string | undefined
}

export function createFeed(subject: Subject, post: (push: Push) => void) {
  const { core, turns, reviews, project, openId } = subject
  const sources = { ...subject, refresh }
  let state: 'unheard' | 'heard' | 'settled' | 'closed' = 'unheard'
  let shown: Overview | undefined
  let storedTimer: NodeJS.Timeout | undefined
  let settleTimer: NodeJS.Timeout | undefined
  const held = core.recovered.map((text): Push => ({ type: 'notice', notice: { level: 'info', text } }))

  const isHeard = () => state === 'heard' || state === 'settled'
  const send = (push: Push): void => void (isHeard() && post(push))
  const runsHere = () => turns.live(openId() ?? '') !== undefined

  const terminal = createTerminalFeed(core.terminal, send)
  const projectWatch = createProjectWatch({ settings: refresh, documents: pushStored })
  const watchReviewed = createReviewWatch((path) => {
    // The review may have closed meanwhile, and it looks at the disk again before it writes.
    reviews.noticeSave(openId() ?? '', path).catch(() => {})
  })
  const stopWatchingStore = watchStore(
    core,
    () => shown?.conversations ?? [],
    // While we run the open conversation, nobody else can write to it.
    () => (runsHere() ? refresh() : refreshView()),
  )
  // A command may end long after its turn.
  core.onCompared(() => runsHere() || refreshView())

  /** Once for a burst of writes, since each makes the memory window search again. */
  function pushStored(): void {
    storedTimer ??= setTimeout(() => {
      storedTimer = undefined
      send({ type: 'stored' })
    }, STORED_DELAY_MS)
  }

  function pushReviews(): void {
    if (!isHeard()) return
    const conversationId = openId()
    if (conversationId) send({ type: 'reviews', conversationId, reviews: reviews.list(conversationId) })
    void watchReviewed(conversationId ? reviews.paths(conversationId) : [])
  }

  function pushProgress(conversationId: string, progress?: UndoProgress): void {
    send({ type: 'undoProgress', conversationId, progress })
  }

  function pushChangedTurns(conversationId: string): void {
    send({ type: 'changedTurns', conversationId, changedTurns: core.history.changedTurns(conversationId) })
  }

  function takeOverview(): Overview {
    shown = overviewOf(sources, project())
    if (state === 'settled') projectWatch.follow(shown.settingsFile, shown.project?.root)
    pushStored()
    return shown
  }

  function refresh(): void {
    if (isHeard()) send({ type: 'overview', overview: takeOverview() })
  }

  function refreshView(): void {
    if (!isHeard()) return
    const transcript = transcriptOf(sources, openId())
    send({ type: 'view', overview: takeOverview(), transcript })
    pushReviews()
  }

  function settle(): void {
    state = 'settled'
    core.terminal.prepare()
    refresh()
  }

  return {
    terminal,
    send,
    /** For a push that must not be lost: it is held until a window listens. */
    deliver: (push: Push): void => (state === 'unheard' ? void held.push(push) : send(push)),
    refresh,
    refreshView,
    pushReviews,
    pushProgress,
    pushChangedTurns,
    pushStored,
    /** A window has loaded, for the first time or again. */
    greet(): void {
      if (state === 'unheard') {
        state = 'heard'
        settleTimer = setTimeout(settle, SETTLE_MS)
      }
      refreshView()
      held.splice(0).forEach(send)
      terminal.greet()
    },
    close(): Promise<unknown> {
      state = 'closed'
      clearTimeout(settleTimer)
      stopWatchingStore()
      return Promise.all([projectWatch.close(), watchReviewed([])])
    },
  }
}
