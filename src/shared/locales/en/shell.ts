export const shell = {
  'shell.allowed': '“{{command}}” is covered by the rule “{{rule}}” in commands.allow.',
  'shell.denied': '“{{command}}” is refused by the rule “{{rule}}” in commands.deny.',
  'shell.readOnly': '“{{command}}” only reads (commands.allowReadOnly).',
  'shell.noRule': 'No rule in commands.allow covers “{{command}}”.',
  'shell.notReadOnly':
    'No rule in commands.allow covers “{{command}}”, and commands.allowReadOnly takes only literal words and listed flags.',
  'shell.evaluates': '“{{command}}” may evaluate these arguments, so commands.allow does not cover it.',
  'shell.unchecked': 'What “{{command}}” would read could not be checked, so commands.allowReadOnly does not cover it.',
  'shell.gitSetting':
    'This repository sets {{key}}, which may make “{{command}}” run a program, so commands.allowReadOnly does not cover it.',
  'shell.gitHook':
    'This repository has a post-index-change hook that “{{command}}” may run, so commands.allowReadOnly does not cover it.',
  'shell.unknowable': 'What “{{command}}” would run is not known beforehand, so commands.deny cannot be checked.',
  'shell.unparsed': 'The line that starts with “{{command}}” could not be parsed, so commands.allow does not apply.',
  'shell.unfollowed': 'The effect of “{{text}}” cannot be checked, so commands.allow does not cover it.',
  'shell.foreign': 'Lines for {{shell}} (shell.program) cannot be parsed, so commands.allow does not apply.',
  'shell.assignment': 'Setting {{name}} may change what runs, so commands.allow does not cover it.',
  'shell.harmless': 'Setting {{name}} needs no rule in commands.allow.',
  'shell.pathUnknown': 'Where {{path}} leads is not known beforehand, so permissions cannot be checked.',
  'shell.folderUnknown': 'Where “{{command}}” leads is not known beforehand, and may be outside the project.',
  'shell.cdInside': '“cd” inside the project needs no rule in commands.allow.',
}
