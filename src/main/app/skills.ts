import type { Phrase } from '@shared/i18n'
import type { Settings } from '@shared/settings'
import type { Skill } from '../api/skills'

export const loadSkills = (_place: {
  root: string
  home: string
  settings: Settings
}): Promise<{ skills: Skill[]; warnings: Phrase[] }> => Promise.resolve({ skills: [], warnings: [] })
