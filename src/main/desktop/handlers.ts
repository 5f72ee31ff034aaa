import type { BrowserWindow } from 'electron'
import type { Channel, Input, Reply } from '@shared/ipc'
import type { Desk } from './desk'

export type Handlers<Channels extends Channel = Channel> = {
  [C in Channels]: (desk: Desk, input: Input<C>, window: BrowserWindow) => Reply<C> | Promise<Reply<C>>
}
