/** A text file as tools see it. Editing returns a new document, whose bytes differ only where the text does. */
export interface TextDocument {
  /** Without the BOM, and with every line end as LF. */
  readonly text: string
  /** The same text with the file's own line ends. */
  readonly raw: string
  readonly bytes: Buffer
  readonly encoding: string
  readonly bomLength: number
}

/** Lines `[start, end)` of the old text became lines `[newStart, newEnd)` of the new one, counted from 0. */
export interface Hunk {
  start: number
  end: number
  newStart: number
  newEnd: number
}

export interface PatchHunk {
  /** The index of its first old line, where that is known. It decides only among lines that match. */
  hint?: number
  /** From its `@@` lines. It lies in what they name, such as a class and then one of its methods. */
  anchors?: string[]
  /** It lies after the hunk before it, at the first match under its anchors. */
  inOrder?: boolean
  endsFile?: boolean
  lines: { sign: ' ' | '-' | '+'; text: string }[]
  /** Which sides end the file without a newline. */
  unterminated: { old: boolean; new: boolean }
}

/** Each edit throws a `ToolError` that tells the model how to recover. */
export interface TextEditing {
  /** The anchor, if any, in a line that starts with `@@`. */
  anchors(header: string): string[]
  replace(document: TextDocument, oldText: string, newText: string, all: boolean): TextDocument
  patch(document: TextDocument, unifiedDiff: string): TextDocument
  applyHunks(document: TextDocument, hunks: PatchHunk[]): TextDocument
  /** Puts `content` in place of `count` lines, from `line` (counted from 1) on. */
  spliceLines(document: TextDocument, line: number, count: number, content: string): TextDocument
  /** Lines that come through unchanged keep their bytes. */
  rewrite(document: TextDocument, content: string): TextDocument
  /** Splits a text into lines, each of which keeps its LF. */
  lines(text: string): string[]
  hunks(before: string[], after: string[]): Hunk[]
}
