/** A name as it stands on a line of a file. Lines count from 1. */
export interface SymbolAt {
  path: string
  line: number
  symbol: string
}

export interface Place {
  /** Relative to the project, or absolute outside it. */
  path: string
  line: number
  /** Absent where reading the file needs a question of its own. */
  text?: string
}

export interface OutlineItem {
  name: string
  kind: string
  line: number
  endLine: number
  depth: number
}

export interface Findings {
  places: Place[]
  /** What is missing from `places`, and why. */
  notes: string[]
}

export interface RenamedFile {
  path: string
  before: string
  after: string
  count: number
  /** The file is secret or lies outside the project, so reading it must be allowed first. */
  needsRead: boolean
}

/** Paths are as the model gave them. Nothing here writes. Failures are `ToolError`s. */
export interface Language {
  outline(path: string): Promise<{ items: OutlineItem[]; notes: string[] }>
  symbols(query: string, folder: string): Promise<Findings>
  /** Each definition comes with its source text. */
  definitions(at: SymbolAt): Promise<Findings>
  references(at: SymbolAt): Promise<Findings>
  /** Errors and warnings of a file, or of the files in a folder. */
  diagnostics(path: string): Promise<Findings>
  rename(at: SymbolAt, newName: string): Promise<RenamedFile[]>
}
