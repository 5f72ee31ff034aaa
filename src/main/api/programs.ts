/** Helper programs of the system, such as a browser. What the model writes goes through `commands` instead. */
export interface Programs {
  /** The first of these names or absolute paths that is installed. Names are looked up on the user's path. */
  find(...candidates: string[]): Promise<string | undefined>
  /** For a library that starts a program itself: with these variables, it is ended at exit and after a crash. */
  environment(): Promise<Record<string, string>>
  /** Runs it without a shell, to its end. Fails with a `ToolError` that quotes what it complained of. */
  run(
    program: string,
    args: string[],
    options?: { input?: string; seconds?: number; env?: Record<string, string> },
  ): Promise<Buffer>
  /** A folder in Outrigger's home that no other process has, and no tool reads unasked. What is in it stays. */
  claimFolder(name: string): { path: string; release: () => void }
}

export interface Closable {
  close(): unknown
}

/** Things that outlive a call. Each is closed when Outrigger ends, and a conversation's also when that is deleted. */
export type Keep = <Kept extends Closable>(scope: 'conversation' | 'process', key: string, create: () => Kept) => Kept
