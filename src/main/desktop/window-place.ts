// The window's position and size. Losing them costs a drag, so no failure here is reported.
import { readFileSync, writeFileSync } from 'node:fs'
import { screen, type BrowserWindow, type Rectangle, type Size } from 'electron'

interface WindowPlace {
  bounds: Rectangle
  maximized: boolean
}

/** Checked by hand, since zod is not loaded before the window. */
function read(file: string): WindowPlace {
  const { bounds, maximized } = JSON.parse(readFileSync(file, 'utf8')) as WindowPlace
  const { x, y, width, height } = bounds
  const isInt32 = (value: number) => value === (value | 0)
  if (![x, y, width, height].every(isInt32) || width <= 0 || height <= 0) throw new RangeError('These are no bounds.')
  return { bounds, maximized: maximized === true }
}

/** All of it on the nearest display: the one that it was on may be gone. */
function onScreen(bounds: Rectangle): Rectangle {
  const area = screen.getDisplayMatching(bounds).workArea
  const width = Math.min(bounds.width, area.width)
  const height = Math.min(bounds.height, area.height)
  return {
    x: Math.max(area.x, Math.min(bounds.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(bounds.y, area.y + area.height - height)),
    width,
    height,
  }
}

export function loadWindowPlace(file: string, atFirst: Size): { bounds: Partial<Rectangle>; maximized: boolean } {
  try {
    const { bounds, maximized } = read(file)
    return { bounds: onScreen(bounds), maximized }
  } catch {
    const { width, height } = screen.getPrimaryDisplay().workArea
    return {
      bounds: { width: Math.min(atFirst.width, width), height: Math.min(atFirst.height, height) },
      maximized: false,
    }
  }
}

export function rememberWindowPlace(file: string, window: BrowserWindow): void {
  window.on('close', () => {
    try {
      writeFileSync(file, JSON.stringify({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }))
    } catch {
      // See above.
    }
  })
}
