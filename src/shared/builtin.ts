import type { Phrase } from './i18n'

/** A model that the built-in provider offers, as it stands on this machine. */
export interface BuiltinChoice {
  /** The model is named `builtin/ID`. */
  id: string
  label: string
  /** About the size of the download. */
  bytes: number
  /** About what it takes to run, with its context. */
  memoryBytes: number
  /** What it can and cannot do. */
  about: Phrase
  recommended: boolean
  /** The machine has the memory for it. */
  fits: boolean
  /** Of a download that was finished or interrupted. */
  downloadedBytes: number
  ready: boolean
}
