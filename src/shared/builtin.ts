import type { Phrase } from './i18n'

/** A model that the built-in provider offers, as it stands on this machine. */
export interface BuiltinChoice {
  /** The model is named `builtin/ID`. */
  id: string
  label: string
  /** The approximate size of the download. */
  bytes: number
  /** The approximate memory that the model takes to run, with its context. */
  memoryBytes: number
  /** What the model can and cannot do. */
  about: Phrase
  recommended: boolean
  /** The machine has the memory for it. */
  fits: boolean
  /** The size so far of a download that was finished or interrupted. */
  downloadedBytes: number
  ready: boolean
}
