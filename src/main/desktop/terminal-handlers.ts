import type { terminalChannels } from '@shared/channels/terminal'
import type { Handlers } from './handlers'

export const terminalHandlers: Handlers<keyof typeof terminalChannels> = {
  'command.attach': ({ terminalFeed }, { id, screenId }) => terminalFeed.attach(id, screenId),
  'command.detach': ({ terminalFeed }) => terminalFeed.detach(),
  'command.write': ({ core }, { id, keys }) => core.terminal.write(id, keys),
  'command.resize': ({ core }, { id, ...size }) => core.terminal.resize(id, size),
  'command.background': ({ core }, { id }) => core.terminal.sendToBackground(id),
  'command.kill': ({ core }, { id }) => core.terminal.kill(id),
}
