import { ToolError } from '../../../api'
import type { OpenDriver } from './steps'

/** JavaScript for Automation. It never changes: the steps come as JSON on its input. */
const SCRIPT = `
ObjC.import('Cocoa')
const input = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile
const steps = JSON.parse($.NSString.alloc.initWithDataEncoding(input, $.NSUTF8StringEncoding).js)
const system = Application('System Events')
const BUTTONS = { left: [1, 2, 0], right: [3, 4, 1], middle: [25, 26, 2] }
const WHEEL = { up: [1, 0], down: [-1, 0], left: [0, 1], right: [0, -1] }
const HELD = { 59: 'control down', 58: 'option down', 56: 'shift down', 55: 'command down' }
const MOVED = 5
const DRAGGED = 6
const CLICK_STATE = 1
const BY_LINE = 1
let at
function mouse(type, button, clicks) {
  const event = $.CGEventCreateMouseEvent(null, type, at, button)
  $.CGEventSetIntegerValueField(event, CLICK_STATE, clicks)
  $.CGEventPost(0, event)
  delay(0.03)
}
for (const step of steps) {
  if (step.kind === 'move') {
    at = { x: step.x, y: step.y }
    mouse(MOVED, 0, 0)
  } else if (step.kind === 'click') {
    const [down, up, button] = BUTTONS[step.button]
    for (let n = 1; n <= step.count; n++) {
      mouse(down, button, n)
      mouse(up, button, n)
    }
  } else if (step.kind === 'drag') {
    mouse(BUTTONS.left[0], 0, 1)
    at = { x: step.x, y: step.y }
    mouse(DRAGGED, 0, 1)
    mouse(BUTTONS.left[1], 0, 1)
  } else if (step.kind === 'scroll') {
    const [y, x] = WHEEL[step.direction]
    $.CGEventPost(0, $.CGEventCreateScrollWheelEvent2(null, BY_LINE, 2, y * step.count, x * step.count, 0))
  } else if (step.kind === 'type') {
    system.keystroke(step.text)
  } else {
    const using = step.modifiers.map((key) => HELD[key[1]])
    if (typeof step.key === 'string') system.keystroke(step.key, { using })
    else system.keyCode(step.key[1], { using })
  }
}`

export const mac: OpenDriver = (programs) =>
  Promise.resolve(async (steps) => {
    // System Events types "a" for a character that has no key.
    if (steps.some((step) => step.kind === 'type' && /[^ -~]/.test(step.text)))
      throw new ToolError('On macOS only ASCII can be typed', {
        advice: 'Copy other text with pbcopy, then press meta+v.',
      })
    await programs.run('/usr/bin/osascript', ['-l', 'JavaScript', '-e', SCRIPT], { input: JSON.stringify(steps) })
  })
