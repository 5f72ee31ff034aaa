export const sandbox = {
  'sandbox.unavailable.platform':
    'The sandbox cannot start: it needs Linux or macOS. Run Outrigger in WSL 2, or set sandbox.mode to "off".',
  'sandbox.unavailable.missing':
    'The sandbox cannot start: this system lacks {{packages}}. Install that with its package manager, or set sandbox.mode to "off".',
  'sandbox.unavailable.namespaces':
    'The sandbox cannot start: {{cause}}. Let bubblewrap create user namespaces (Ubuntu 24.04 and containers restrict them), or set sandbox.mode to "off".',
  'sandbox.unavailable.other': 'The sandbox cannot start: {{cause}}. Put that right, or set sandbox.mode to "off".',
  'sandbox.offer': 'Allowing this runs the whole command outside the sandbox, once, with all your rights.',
  'sandbox.blocked':
    'The sandbox blocked {{what}}. The command has already run in part, and another run would start from the beginning.',
  'sandbox.blocked.write': 'a write to {{path}} (sandbox.allowWrite)',
  'sandbox.blocked.protected': 'a write to the protected path {{path}}',
  'sandbox.blocked.project': 'a write to {{path}} (permissions.cwdWriteFile)',
  'sandbox.blocked.secret': 'reading the secret {{path}} (allowSecretFiles)',
  'sandbox.blocked.variable': 'the variable {{name}} (sandbox.allowVariables)',
  'sandbox.blocked.host': 'a connection to {{host}} (sandbox.allowHosts)',
  'sandbox.blocked.network': 'a connection that did not use its proxy (sandbox.allowHosts)',
  'sandbox.blocked.socket': 'a Unix socket',
}
