import type { Image } from '@shared/views'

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
