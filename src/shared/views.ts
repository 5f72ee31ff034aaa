// The closed set of ways to show a tool's result. Front ends know these, and no tool.
import type { NoteScope } from './memory'
import type { CommandEnd } from './terminal'
import type { Todo } from './workflow'

export interface FileOwner {
  uid: number
  gid: number
}

/** Extended attributes, each in base64 under its name. */
export type Attributes = Record<string, string>

/** One side of a change. The bytes of a file are fetched by hash when someone looks at them. */
export type PathState =
  | { kind: 'absent' }
  | { kind: 'folder'; mode?: number; owner?: FileOwner; attributes?: Attributes }
  | { kind: 'link'; target: string; owner?: FileOwner }
  /** `encoding` is set when the bytes were made from text, and then nothing can pass them off as binary. */
  | {
      kind: 'file'
      hash: string
      size: number
      mode?: number
      owner?: FileOwner
      attributes?: Attributes
      encoding?: string
      /**
       * Set on a file that a command's checkpoint did not read, whose `hash` is then only a stand-in that matches no
       * content. A removed file was kept at `keptAt` in the store. A large one is still in place while it has `stamp`.
       */
      unread?: { keptAt: string } | { stamp: string }
    }
  /**
   * A file, or a folder with all in it, whose content was never read: a `.git`, an ignored folder, a large file.
   * It can only be renamed, so a change set holds it twice: where it leaves, and with `movedFrom` where it arrives.
   */
  | { kind: 'opaque'; identity: string; isFolder: boolean }

export interface FileDiff {
  /** Relative to the project, or absolute outside it. */
  path: string
  movedFrom?: string
  before: PathState
  after: PathState
  /** Line counts; both are 0 for anything but text. */
  added: number
  removed: number
  /** A lockfile, or other text that a program has written. A diff shows it folded at first. */
  generated?: boolean
}

interface Location {
  path: string
  line?: number
  text?: string
}

export interface Image {
  mediaType: string
  base64: string
}

export type View =
  | { kind: 'text'; text: string }
  | { kind: 'code'; path: string; startLine: number; text: string }
  | { kind: 'diff'; files: FileDiff[] }
  | { kind: 'locations'; locations: Location[] }
  | {
      kind: 'terminal'
      id: string
      command: string
      output: string
      exitCode?: number
      durationMs: number
      end?: CommandEnd
      /** The command still ran when its call returned. */
      goesOn?: boolean
    }
  | ({ kind: 'image' } & Image)
  | { kind: 'checklist'; todos: Todo[] }
  /** A sub-agent's answer. Its transcript is a conversation that no list shows. */
  | { kind: 'agent'; conversationId: string; name: string; answer: string }
  /** A note as a call left it. The user can take it back from there. */
  | { kind: 'note'; id: string; text: string; scope: NoteScope }
