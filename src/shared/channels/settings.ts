import { z } from 'zod'
import { presets } from '../presets'
import { settingChange } from '../setting-changes'
import { takes } from './takes'

export const settingsChannels = {
  'settings.refresh': takes(z.void()).gives(),
  'settings.change': takes(settingChange).gives(),
  'settings.preset': takes(z.strictObject({ preset: z.enum(presets) })).gives(),
}
