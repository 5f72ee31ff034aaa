import { BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent } from 'electron'
import { phraseOf, UserError } from '@shared/errors'
import { t } from '@shared/i18n'
import { channels, type Channel, type Input, type Outcome, type Reply } from '@shared/ipc'
import { logError } from '../app/log'
import { projectScripts } from '../app/scripts'
import { homeFolder } from '../settings/home'
import { composerHandlers } from './composer-handlers'
import { conversationHandlers } from './conversation-handlers'
import type { Desk } from './desk'
import { runDoctor } from './doctor-handlers'
import { actOnExhibit } from './exhibits'
import type { Handlers } from './handlers'
import { mcpHandlers } from './mcp-handlers'
import { memoryHandlers } from './memory-handlers'
import { modelHandlers } from './model-handlers'
import { isAppPage } from './page'
import { shellHandlers } from './shell-handlers'
import { undoHandlers } from './undo-handlers'
import { workflowHandlers } from './workflow-handlers'

const connections = () => import('./connections')

type DeskChannel = Exclude<Channel, 'doctor.run'>

const handlers: Handlers<DeskChannel> = {
  ...conversationHandlers,
  ...composerHandlers,
  ...shellHandlers,
  ...modelHandlers,
  ...undoHandlers,
  ...mcpHandlers,
  ...memoryHandlers,
  ...workflowHandlers,
  'window.ready': (desk) => desk.greet(),
  'project.pick': async (desk, _input, window) => {
    const { canceled, filePaths } = await dialog.showOpenDialog(window, {
      title: t('ui.openFolder'),
      properties: ['openDirectory', 'createDirectory'],
    })
    if (!canceled && filePaths[0]) desk.openFolder(filePaths[0])
  },
  'project.open': (desk, { projectId }) => desk.openProject(projectId),
  'project.scripts': (desk, { projectId }) => projectScripts(desk.rootOf(projectId)),
  'project.setUp': (desk, input) => desk.change(() => desk.setUp(input)),
  'project.trust': (desk, { projectId, digest }) =>
    desk.change(() => {
      const root = desk.rootOf(projectId)
      desk.core.setTrust(root, digest)
      desk.core.mcp.follow(desk.core.serverProject(root))
    }),
  'rule.remove': (desk, { projectId, ruleId }) =>
    desk.change(() => desk.core.removeRule(desk.rootOf(projectId), ruleId)),
  'question.answer': (desk, { questionId, answer }) => desk.turns.answer(questionId, answer),
  'stored.text': (desk, content) => desk.core.storedText(content),
  'command.attach': (desk, { id, screenId }) => desk.terminalFeed.attach(id, screenId),
  'command.detach': (desk) => desk.terminalFeed.detach(),
  'command.write': (desk, { id, keys }) => desk.core.terminal.write(id, keys),
  'command.resize': (desk, { id, ...size }) => desk.core.terminal.resize(id, size),
  'command.background': (desk, { id }) => desk.core.terminal.sendToBackground(id),
  'command.kill': (desk, { id }) => desk.core.terminal.kill(id),
  'exhibit.act': (desk, input) => actOnExhibit(input).finally(desk.refresh),
  'models.list': async (desk) => (await connections()).listProviders(desk.core),
  'models.test': async (desk, input) => (await connections()).tryConnection(desk.core, input),
  'models.save': async (desk, input) => (await connections()).saveConnection(desk.core, input).finally(desk.refresh),
  'settings.refresh': (desk) => desk.refresh(),
  'settings.change': (desk, change) => desk.change(() => desk.saveChange(change)),
  'settings.preset': (desk, { preset }) => desk.change(() => desk.savePreset(preset)),
}

/** The window that sent it, if that is our own page and no frame inside it. */
function trustedSender({ sender, senderFrame }: IpcMainInvokeEvent): BrowserWindow | null {
  return senderFrame === sender.mainFrame && isAppPage(senderFrame.url) ? BrowserWindow.fromWebContents(sender) : null
}

function handle<C extends Channel>(
  channel: C,
  answer: (input: Input<C>, window: BrowserWindow) => Promise<Reply<C>>,
): void {
  ipcMain.handle(channel, async (event, payload: unknown): Promise<Outcome<Reply<C>>> => {
    try {
      const window = trustedSender(event)
      const input = channels[channel].schema.safeParse(payload)
      if (!window || !input.success) throw new UserError('ui.badRequest')
      // TypeScript does not see that the schema and the handler belong to the same channel.
      return { ok: true, value: await answer(input.data as Input<C>, window) }
    } catch (error) {
      logError(homeFolder(), error)
      return { ok: false, error: phraseOf(error) }
    }
  })
}

export function handleRequests(openDesk: () => Promise<Desk>): void {
  const handleAtDesk = <C extends DeskChannel>(channel: C): void =>
    handle(channel, async (input, window): Promise<Reply<C>> => handlers[channel](await openDesk(), input, window))
  for (const channel of Object.keys(handlers) as DeskChannel[]) handleAtDesk(channel)
  handle('doctor.run', (input) => runDoctor(openDesk(), input))
}
