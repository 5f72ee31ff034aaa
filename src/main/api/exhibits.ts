import type { Phrase } from '@shared/i18n'

/** Something that a tool has open outside the app's window. */
export interface Exhibit {
  name: Phrase
  /** Brings it to the front. */
  raise(): unknown
  /** The user has taken it over, or handed it back. The tool leaves it alone in between. */
  hold(isHeld: boolean): unknown
  close(): unknown
}

export interface Exhibits {
  /** Lists it in the main window, until the function that this gives is called. */
  show(exhibit: Exhibit): () => void
}
