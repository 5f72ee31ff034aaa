import { z } from 'zod'
import { presets } from '../presets'
import { settingChange } from '../setting-changes'
import { settingsSchema } from '../settings'
import { takes } from './takes'

const subagents = settingsSchema.shape.subagents.unwrap()

const subagentsChange = z
  .strictObject({ path: z.tuple([z.literal('subagents'), subagents.keyof()]), value: z.number().optional() })
  .refine(({ path: [, key], value }) => subagents.shape[key].safeParse(value).success)

export const settingsChannels = {
  'settings.refresh': takes(z.void()).gives(),
  'settings.change': takes(z.union([settingChange, subagentsChange])).gives(),
  'settings.preset': takes(z.strictObject({ preset: z.enum(presets) })).gives(),
}
