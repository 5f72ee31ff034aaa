import { BrowserWindow, ipcMain, type IpcMainInvokeEvent } from 'electron'
import { phraseOf, UserError } from '@shared/errors'
import { channels, type Channel, type Input, type Outcome, type Reply } from '@shared/ipc'
import { logError } from '../store/log'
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
import { projectHandlers } from './project-handlers'
import { settingsHandlers } from './settings-handlers'
import { shellHandlers } from './shell-handlers'
import { terminalHandlers } from './terminal-handlers'
import { undoHandlers } from './undo-handlers'
import { workflowHandlers } from './workflow-handlers'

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
  ...projectHandlers,
  ...settingsHandlers,
  ...terminalHandlers,
  'exhibit.act': (desk, input) => actOnExhibit(input).finally(desk.refresh),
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
