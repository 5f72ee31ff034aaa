import type { Settings } from '@shared/settings'
import type { Shelter } from '../terminal/shelter'

export interface LanguageProject {
  root: string
  settings: Settings
  isTrusted: () => boolean
  shelter: () => Promise<Shelter>
}

export type ProjectLanguages = object

export interface Languages {
  of(project: LanguageProject): ProjectLanguages
  close(): Promise<void>
}

export const createLanguages = (): Languages => ({ of: () => ({}), close: () => Promise.resolve() })
