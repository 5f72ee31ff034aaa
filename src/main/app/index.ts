import type { App } from '../api/tool'
import { createLanguages } from '../language'
import { createMcpServers } from '../mcp'
import { closeBuiltin } from '../models/builtin'
import { editSettingsFile } from '../settings/file'
import { ensureHome, homeFolder } from '../settings/home'
import { loadSettings, userSettingsFile } from '../settings/load'
import { findConversation, listConversations } from '../store/conversations'
import { openSoundDatabase } from '../store/damage'
import { addToCounter } from '../store/database'
import { readEntries } from '../store/entries'
import { addRules, deleteRule, listRules } from '../store/grants'
import { listProjects, touchProject } from '../store/projects'
import { createTerminal } from '../terminal'
import { createCheckpoints, storeLimitOf } from '../changes/checkpoint'
import { identityOf } from '../workspace/identity'
import { storedImage } from '../workspace/read/media'
import { openBlobs } from '../workspace/write/blobs'
import { recoverAll } from '../workspace/write/recovery'
import { storedDocument } from '../workspace/write/state'
import { endAbandonedTurn } from '../conversation/abandoned'
import type { Core } from './core'
import { createEraser } from '../conversation/eraser'
import { createExtensions } from '../customization/extensions'
import { createHistory } from '../conversation/history'
import { createKeeper } from '../runtime/resources'
import { flushLog, logStart, logWarning } from '../store/log'
import { createNotes } from '../memory/notes'
import { ownTools } from '../runtime/own-tools'
import { conversationOf, findProjectRoot, realFolder } from '../workspace/projects'
import { createReviews, type Reviews } from '../changes/review'
import { createSearcher } from '../memory/searcher'
import { serverProjectOf } from '../conversation/servers'
import { setTrust, settingsFor } from '../workspace/grants'
import { startTurn } from '../conversation/turn'
import { createUndo } from '../changes/undo'
import { createWorkflow } from '../workflow'

export async function openCore(folder = homeFolder(), app?: App): Promise<Core> {
  const home = ensureHome(folder)
  logStart(home)
  const { db, recovered } = openSoundDatabase(home)
  const storage = { home, db, blobs: openBlobs(home) }
  recovered.push(...(await recoverAll(storage)))
  for (const text of recovered) logWarning(home, text)
  const terminal = createTerminal({ home, nextId: () => addToCounter(db, 'command', 1) })
  const checkpoints = createCheckpoints(storage, terminal.recovered)
  await checkpoints.recover()
  const eraser = createEraser(storage)
  eraser.start()
  const undo = createUndo(storage, checkpoints)
  const searcher = createSearcher(storage, ownTools)
  const languages = createLanguages()
  const mcp = createMcpServers()
  const extensions = createExtensions(storage)
  const keeper = createKeeper()
  const services = { storage, terminal, checkpoints, searcher, languages, mcp, extensions, keeper, app }
  const closing = new AbortController()
  const turns = new Set<Promise<unknown>>()
  let reviews: Reviews | undefined

  function forget(conversationId: string): void {
    reviews?.forget(conversationId)
    void keeper.release(conversationId)
    terminal.stopSaving(conversationId)
    eraser.start()
  }

  return {
    home,
    recovered,
    terminal,
    history: createHistory(storage, forget),
    undo,
    notes: createNotes(storage),
    workflow: createWorkflow(storage),
    mcp,
    extensions,
    serveTools: async (project) => (await import('../conversation/serving')).serveTools(services, project),
    serverProject: (root) => serverProjectOf(services, root, settingsFor(storage, root).settings),
    search: (query) => searcher.search(query),
    onCompared: checkpoints.onCompared,
    async storeUse() {
      const { settings } = loadSettings(home)
      return { bytes: await checkpoints.sweep(settings), limitBytes: storeLimitOf(settings) }
    },
    openReviews: (listeners) => (reviews = createReviews(storage, undo, listeners)),
    storedImage: (hash) => storedImage(storage.blobs, hash),
    openProject(given) {
      const root = realFolder(given)
      return touchProject(db, root, identityOf(root))
    },
    findProjectRoot: (start) =>
      findProjectRoot(
        start,
        listProjects(db).map(({ root }) => root),
      ),
    recentProjects: () => listProjects(db),
    conversations: (projectId) => listConversations(db, projectId).map(conversationOf),
    conversation(id) {
      const stored = findConversation(db, id)
      return stored && conversationOf(stored)
    },
    entries(id) {
      endAbandonedTurn(db, id)
      return readEntries(db, id)
    },
    dataVersion: () => db.dataVersion(),
    settings: (root, flags) => settingsFor(storage, root, flags),
    setTrust: (root, digest) => setTrust(storage, root, digest),
    rules: (root) => listRules(db, root),
    saveRules: (root, rules) => addRules(db, root, rules),
    removeRule: (root, id) => deleteRule(db, root, id),
    saveSettings: (edits) => editSettingsFile(userSettingsFile(home), edits),
    storedText: async (content) =>
      (await storedDocument(storage.blobs, content, loadSettings(home).settings.encoding))?.text,
    startTurn(request) {
      const started = startTurn(services, {
        ...request,
        signal: AbortSignal.any([request.signal, closing.signal]),
      })
      const over: Promise<unknown> = Promise.allSettled([started.then(({ ended }) => ended)]).then(() =>
        turns.delete(over),
      )
      turns.add(over)
      return started
    },
    async close() {
      closing.abort()
      await Promise.all(turns)
      await closeBuiltin()
      await Promise.all([keeper.release(), languages.close(), mcp.close()])
      await terminal.close()
      await checkpoints.close()
      await searcher.close()
      await eraser.close()
      db.close()
      await flushLog()
    },
  }
}
