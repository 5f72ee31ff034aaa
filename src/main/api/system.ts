// What a tool reaches beyond the project: helper programs, the network, the screen and the image model.
import type { Phrase } from '@shared/i18n'
import type { Image } from '@shared/views'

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

/** Things that outlive a call. Each is closed when Outrigger ends, a conversation's also when that is deleted, and a turn's when that ends. */
export type Keep = <Kept extends Closable>(
  scope: 'turn' | 'conversation' | 'process',
  key: string,
  create: () => Kept,
) => Kept

export interface HttpRequest {
  method?: string
  headers?: Record<string, string>
  body?: string
  signal: AbortSignal
}

/** Where a request goes, as it was judged. */
export interface Route {
  /** The only IP addresses that are connected to. The name is not looked up again, except by a proxy. */
  addresses: string[]
  /** The request bypasses any proxy. */
  isDirect: boolean
}

/** These methods check no permission, so a tool declares a `host` need first. No redirect is followed. */
export interface Network {
  /** The IP addresses of a name; none if it is unknown here. */
  lookUp(hostname: string): Promise<string[]>
  /** Goes by the user's proxies and certificates. Read the body to its end, or abort `signal`. */
  fetch(url: URL, request: HttpRequest, route?: Route): Promise<Response>
  /** `value` is absent while the environment variable is not set. */
  searchKey(service: 'brave' | 'tavily'): { variable: string; value?: string }
}

export interface Size {
  width: number
  height: number
}

/** The main display, for the length of one action. */
export interface Display {
  /** In the units of the system's pointer: points on macOS, pixels elsewhere. */
  area: Size & { x: number; y: number }
  capture(size: Size): Promise<Image>
  /** Whether keys would go to one of Outrigger's windows, which ignore them. */
  hasOwnFocus(): boolean
}

export interface Screen {
  /**
   * Runs one action at a time, once no turn waits for the user. Meanwhile a banner shows, a global shortcut stops
   * the turns, and Outrigger's windows ignore input.
   */
  use<Result>(signal: AbortSignal, action: (display: Display) => Promise<Result>): Promise<Result>
}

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

export interface ImageRequest {
  prompt: string
  /** PNG files that the model starts from. */
  references: Uint8Array[]
}

export interface ImageModel {
  /** `PROVIDER/ID`. */
  name: string
  /** Gives the bytes of an image file. It asks nobody: call `context.require` first. The turn pays for it. Fails with a `ToolError`. */
  generate(request: ImageRequest, signal: AbortSignal): Promise<Uint8Array>
}
