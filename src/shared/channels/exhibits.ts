import { z } from 'zod'
import type { Phrase } from '../i18n'
import { id, takes } from './takes'

export interface ShownExhibit {
  id: string
  name: Phrase
  /** The user has taken it over. */
  isHeld: boolean
}

export const exhibitChannels = {
  'exhibit.act': takes(z.strictObject({ id, action: z.enum(['raise', 'takeOver', 'handBack', 'close']) })).gives(),
}
