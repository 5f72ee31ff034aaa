import type { Bridge } from '@shared/ipc'

declare global {
  interface Window {
    outrigger: Bridge & {
      /** Where a dropped, pasted or picked file lies. Empty if it is not on the disk. */
      pathOf(file: File): string
    }
  }
}
