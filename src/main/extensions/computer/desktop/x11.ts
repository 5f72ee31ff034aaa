import { ToolError } from '../../../api'
import type { OpenDriver, Step } from './steps'

const BUTTONS = { left: 1, middle: 2, right: 3 }
const WHEEL = { up: 4, down: 5, left: 6, right: 7 }
/** Ended in mid-step, xdotool would leave a key held down. Steps are short, so a stop lets the current one finish. */
const UNINTERRUPTED = 'trap "" TERM; exec "$@"'

function argumentsOf(step: Step): (string | number)[] {
  switch (step.kind) {
    case 'move':
      return ['mousemove', step.x, step.y]
    case 'click':
      return ['click', '--repeat', step.count, '--delay', 10, BUTTONS[step.button]]
    case 'scroll':
      return ['click', '--repeat', step.count, '--delay', 10, WHEEL[step.direction]]
    case 'drag':
      return ['mousedown', 1, 'sleep', 0.1, 'mousemove', step.x, step.y, 'sleep', 0.1, 'mouseup', 1]
    case 'type':
      return ['type', '--file', '-']
    case 'key': {
      // An ASCII character's keysym is its code.
      const key = typeof step.key === 'string' ? `0x${step.key.charCodeAt(0).toString(16)}` : step.key[0]
      return ['key', [...step.modifiers.map(([name]) => name), key].join('+')]
    }
  }
}

export const x11: OpenDriver = async (programs) => {
  const { WAYLAND_DISPLAY, XDG_SESSION_TYPE, DISPLAY = '' } = process.env
  if (WAYLAND_DISPLAY || XDG_SESSION_TYPE === 'wayland')
    throw new ToolError('This desktop runs Wayland, and the tool needs X11', {
      advice: 'Ask the user to log in to an X11 session.',
    })
  const xdotool = await programs.find('xdotool')
  if (!xdotool)
    throw new ToolError('xdotool is not installed', { advice: "Ask the user to install the system's xdotool package." })
  return async (steps) => {
    for (const step of steps)
      await programs.run('/bin/sh', ['-c', UNINTERRUPTED, 'sh', xdotool, ...argumentsOf(step).map(String)], {
        input: step.kind === 'type' ? step.text : '',
        env: { DISPLAY, LC_ALL: 'C.UTF-8' },
      })
  }
}
