// The composition root: it builds the services once, and hands the front ends a `Core` over them.
import type { Draft } from '@shared/drafts'
import { phrase } from '@shared/i18n'
import { isOddRule } from '@shared/trust'
import type { App } from '../api/tool'
import { createCheckpoints, storeLimitOf } from '../changes/checkpoint'
import { createSizes } from '../changes/conversation-sizes'
import { createDrafts } from '../changes/draft'
import { createUndo } from '../changes/undo'
import { createChecks } from '../conversation/checks'
import { createEraser } from '../conversation/eraser'
import { createHistory, endAbandonedTurn } from '../conversation/history'
import { createConversationManager } from '../conversation/manager'
import { createExtensions } from '../customization/extensions'
import { extensionsIn, foldersOf } from '../customization/extensions/find'
import { listPrompts } from '../customization/prompts'
import { createLanguages } from '../language'
import { createMcpServers } from '../mcp'
import { isMcpName } from '../mcp/names'
import { createNotes } from '../memory/notes'
import { createSearcher } from '../memory/searcher'
import { closeBuiltin } from '../models/builtin'
import { serverProjectOf } from '../runtime/agent'
import type { Services } from '../runtime/lifetimes'
import { ownTools } from '../runtime/own-tools'
import { createResources } from '../runtime/resources'
import { editSettingsFile } from '../settings/file'
import { ensureHome, homeFolder } from '../settings/home'
import { loadSettings, userSettingsFile, type LoadedSettings } from '../settings/load'
import { findConversation, listConversations } from '../store/conversations'
import { openSoundDatabase } from '../store/damage'
import { addToCounter } from '../store/database'
import { readEntries } from '../store/entries'
import { addRules, deleteRule, listRules } from '../store/grants'
import { flushLog, logStart, logWarning } from '../store/log'
import { listProjects, touchProject } from '../store/projects'
import { createTerminal } from '../terminal'
import { createWorkflow } from '../workflow'
import { createEditors } from '../workspace/editors'
import { setTrust, settingsFor } from '../workspace/grants'
import { identityOf } from '../workspace/identity'
import { isWithin } from '../workspace/paths'
import { findProjectRoot, realFolder } from '../workspace/projects'
import { storedImage } from '../workspace/read/media'
import type { Storage } from '../workspace/storage'
import { openBlobs } from '../workspace/write/blobs'
import { recoverAll } from '../workspace/write/recovery'
import { storedDocument } from '../workspace/write/state'
import type { Core } from './core'

/** Adds the warnings that need to know which tools there are. */
function withWarnings(storage: Storage, loaded: LoadedSettings, root?: string): LoadedSettings {
  const hasExtensions = (): boolean =>
    Object.values(foldersOf(storage.home, root)).some((folder) => folder && extensionsIn(folder).length > 0)
  const unknown = Object.keys(loaded.settings.tools).filter(
    (name) => !isMcpName(name) && !ownTools.some((tool) => tool.name === name) && !hasExtensions(),
  )
  const { allow, deny } = loaded.settings.commands
  const odd = [...allow, ...deny].filter(isOddRule)
  loaded.warnings.push(
    ...unknown.map((name) => phrase('settings.unknownTool', { name })),
    ...odd.map((rule) => phrase('settings.oddRule', { rule })),
  )
  return loaded
}

export async function openCore(folder = homeFolder(), app?: App): Promise<Core> {
  const home = ensureHome(folder)
  logStart(home)
  const { db, recovered } = openSoundDatabase(home)
  const editors = createEditors((save) => checkpoints.noteSave(save))
  const storage = { home, db, blobs: openBlobs(home), editors }
  recovered.push(...(await recoverAll(storage)))
  for (const text of recovered) logWarning(home, text)
  const terminal = createTerminal({ home, nextId: () => addToCounter(db, 'command', 1) })
  const checkpoints = createCheckpoints(storage, terminal.recovered)
  await checkpoints.recover()
  const eraser = createEraser(storage)
  eraser.start()
  const history = createHistory(storage, forget)
  const drafts = createDrafts(storage, checkpoints, { append: history.append, release: releaseDraft })
  const services: Services = {
    storage,
    terminal,
    checkpoints,
    drafts,
    searcher: createSearcher(storage, ownTools),
    languages: createLanguages(),
    mcp: createMcpServers(),
    extensions: createExtensions(storage, ownTools),
    resources: createResources(),
    app,
  }
  const { searcher, languages, mcp, extensions, resources } = services
  const undo = createUndo(storage, checkpoints, history)
  const sizes = createSizes(storage)
  const turns = createConversationManager(services, history, undo)

  /** Lets go of all that was held for a conversation that has been deleted. */
  function forget(conversationId: string): void {
    turns.reviews.forget(conversationId)
    turns.cancelTitle(conversationId)
    void resources.release(conversationId)
    terminal.stopSaving(conversationId)
    eraser.start()
  }

  /** Ends what runs in a draft that is about to be removed. */
  async function releaseDraft({ conversationId, path }: Draft): Promise<void> {
    // A command that is over may have left a job running there.
    const own = terminal
      .sessions()
      .filter((session) => session.conversationId === conversationId && (!session.end || isWithin(path, session.cwd)))
    await Promise.all([
      resources.release(conversationId),
      languages.release(path),
      mcp.release(path),
      ...own.map(({ id }) => terminal.kill(id)),
    ])
    turns.reviews.forget(conversationId)
  }
  await drafts.tidy()

  return {
    home,
    recovered,
    terminal,
    editors,
    turns,
    reviews: turns.reviews,
    history,
    undo,
    sizes,
    drafts,
    checks: createChecks(services, turns, undo),
    commitsOf: async (conversation, signal) =>
      (await import('../conversation/commits')).createCommits(services, history, conversation, signal),
    async compare(root, against) {
      const { encoding } = loadSettings(home).settings
      return (await import('../changes/git/compare')).compare(
        { root, blobs: storage.blobs, encoding },
        against,
        new AbortController().signal,
      )
    },
    notes: createNotes(storage),
    workflow: createWorkflow(storage),
    mcp,
    extensions,
    prompts: (root) => listPrompts(storage, extensions, root),
    serveTools: async (project) => (await import('../conversation/serving')).serveTools(services, project),
    serverProject: (root) => serverProjectOf(services, root, settingsFor(storage, root).settings),
    search: (query) => searcher.search(query),
    onCompared: checkpoints.onCompared,
    async storeUse() {
      const { settings } = loadSettings(home)
      return { bytes: await checkpoints.sweep(settings), limitBytes: storeLimitOf(settings) }
    },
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
    conversations: (projectId) => listConversations(db, projectId),
    conversation: (id) => findConversation(db, id),
    entries(id) {
      endAbandonedTurn(db, id)
      return readEntries(db, id)
    },
    dataVersion: () => db.dataVersion(),
    settings: (root, flags) => withWarnings(storage, settingsFor(storage, root, flags), root),
    setTrust: (root, digest) => setTrust(storage, root, digest),
    rules: (root) => listRules(db, root),
    saveRules: (root, rules) => addRules(db, root, rules),
    removeRule: (root, id) => deleteRule(db, root, id),
    saveSettings: (edits) => editSettingsFile(userSettingsFile(home), edits),
    storedText: async (content) =>
      (await storedDocument(storage.blobs, content, loadSettings(home).settings.encoding))?.text,
    async close() {
      await Promise.all([turns.close(), sizes.close()])
      await closeBuiltin()
      await Promise.all([resources.release(), languages.close(), mcp.close()])
      await terminal.close()
      await checkpoints.close()
      await drafts.close()
      await searcher.close()
      await eraser.close()
      db.close()
      await flushLog()
    },
  }
}
