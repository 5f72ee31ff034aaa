export const packaging = {
  'menu.putOnPath': 'Put “outrigger” on the Path…',
  'package.onPath': 'The command is now at {{path}}.',
  'package.tryIt': 'Try “outrigger --help” in a new terminal. If it is not found, add {{folder}} to your PATH.',
  'package.notOnPath': 'The command was not installed.',
  'package.pathTaken': 'Something else is already at {{path}}; move it away, then try again.',
  'package.pathUnwritable': '{{path}} could not be written ({{cause}}); check its folder, then try again.',
  'package.moveFirst': 'Move Outrigger to the Applications folder, open it from there, then try again.',
  'package.noElectron':
    'Electron, which the window needs, could not be downloaded; check your network, or set ELECTRON_OVERRIDE_DIST_PATH to the folder of an Electron 41 or later.',
}
