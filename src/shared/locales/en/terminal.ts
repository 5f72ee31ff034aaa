export const terminal = {
  'command.read': 'Read the output of {{id}}',
  'command.write': 'Type into {{id}}',
  'command.kill': 'Stop {{id}}',
  'command.state.exit': 'exit code {{exitCode}}',
  'command.state.signal': 'ended by {{signal}}',
  'command.state.timeout': 'timed out after {{seconds}} s',
  'command.state.killed': 'stopped',
  'command.state.running': 'still running',
  'command.state.background': 'running in the background',
  'command.state.waiting': 'waiting for input',
}
