export const code = {
  'ui.use.code': '{{verdict}} (running code)',
  'tool.run_code.label': 'Run code',
  'tool.run_code': 'Run {{language}}: {{line}}',
  'policy.code': 'Code can do all that a command can, so it needs approval ({{setting}}).',

  'code.failed': 'failed',
  'code.timeout': 'interrupted after {{seconds}} s',
  'code.stopped': 'stopped',
  'code.ended': 'the kernel ended',
}
