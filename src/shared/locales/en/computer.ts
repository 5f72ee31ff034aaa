export const computer = {
  'computer.label': 'Use the desktop',
  'computer.screenshot': 'Look at the screen',
  'computer.move': 'Move the pointer',
  'computer.click': 'Click on the desktop',
  'computer.drag': 'Drag on the desktop',
  'computer.scroll': 'Scroll on the desktop',
  'computer.type': 'Type on the desktop',
  'computer.key': 'Press keys on the desktop',
  'computer.banner': 'Outrigger is using your desktop. {{shortcut}} stops it.',
  'computer.section': 'Computer use',
  'ui.key.computer.enabled': 'Let the agent see and use the desktop',
  'ui.hint.computer.enabled':
    'Screenshots go to the model, which must have vision. Neither the sandbox nor undo covers what it does.',
}
