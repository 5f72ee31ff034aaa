import { z } from 'zod'
import { id, takes } from './takes'

export const terminalChannels = {
  /** The window has one screen: attaching it to a command detaches it from the last. */
  'command.attach': takes(z.strictObject({ id, screenId: id })).gives(),
  'command.detach': takes(z.void()).gives(),
  'command.write': takes(z.strictObject({ id, keys: z.string() })).gives(),
  'command.resize': takes(z.strictObject({ id, cols: z.int(), rows: z.int() })).gives(),
  'command.background': takes(z.strictObject({ id })).gives(),
  'command.kill': takes(z.strictObject({ id })).gives(),
}
