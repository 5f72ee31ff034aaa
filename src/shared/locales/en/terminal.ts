export const terminal = {
  'command.read': 'Read the output of {{id}}',
  'command.write': 'Type into {{id}}',
  'command.kill': 'Stop {{id}}',
  'command.state.exit': 'exit code {{exitCode}}',
  'command.state.signal': 'ended by {{signal}}',
  'command.state.timeout': 'timed out after {{seconds}} s',
  'command.lineTooLong':
    'Nothing was typed, because this command takes at most {{bytes}} bytes in a line; give it the text in a file.',
  'command.state.killed': 'stopped',
  'command.state.running': 'still running',
  'command.state.background': 'running in the background',
  'command.state.waiting': 'waiting for input',
}
