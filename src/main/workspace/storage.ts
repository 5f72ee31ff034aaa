import type { Database } from '../store/database'
import type { Blobs } from './write/blobs'

/** What every process that shares a home writes through. */
export interface Storage {
  home: string
  db: Database
  blobs: Blobs
}
