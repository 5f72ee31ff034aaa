/** Awaited about once a file, so that it can let the event loop run. */
export type OnProgress = (done: number, total: number) => Promise<void> | undefined

/** Counts one item of a phase as done. */
export type Tick = () => Promise<void> | undefined

/** For a phase of `items` that takes the work on `total` files from the fraction `from` to the fraction `to`. */
export function phase(
  onProgress: OnProgress | undefined,
  { total, items, from = 0, to = 1 }: { total: number; items: number; from?: number; to?: number },
): Tick {
  let done = 0
  return () => onProgress?.(Math.floor(total * (from + ((to - from) * ++done) / items)), total)
}
