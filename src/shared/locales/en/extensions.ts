export const extensions = {
  'tool.apply_patch.label': 'Apply patches',
  'tool.apply_patch': 'Patch {{paths}}',
  'extension.unloadable':
    'The extension {{file}} was not loaded: {{cause}}. Correct it, or take it out of that folder.',
  'extension.invalid': 'The extension {{file}} was not loaded, because its default export is wrong: {{cause}}.',
  'extension.outside':
    'The extension {{file}} was not loaded, because it is a link out of its folder. Put the file itself there.',
  'extension.untrusted':
    'code that it imports has changed since you trusted the project. Trust it again, then send a new message.',
  'extension.clash': 'The tool {{name}} of the extension {{file}} was left out, because that name is taken. Rename it.',
  'extension.failed': 'The extension {{name}} failed: {{cause}}',
  'extension.guardFailed':
    '{{cause}} Its beforeCall hook could not check this call, so the call is refused. Correct the extension {{name}}, or remove it.',
  'extension.refuses': 'The extension {{name}} refuses this call: {{reason}}',
  'extension.changed': 'The extension {{name}} changed {{paths}}.',
  'extension.hook': 'The extension {{name}}',
  'ui.rule.host': 'Every request to the host',
  'ui.rule.hint.host': 'For this project, and exactly this name.',
  'ui.rules.host': 'Website',
  'ui.use.host': '{{verdict}} (reaching a host)',

  'tool.read_skill.label': 'Read skills',
  'tool.read_skill': 'Read the skill {{name}}',
  'skill.broken': 'The skill {{path}} was skipped, because its front matter is not valid YAML ({{cause}}); correct it.',
  'skill.noDescription':
    'The skill {{path}} was skipped; start it with front matter that has a name and a description.',
  'skill.badName': 'The skill {{path}} was skipped; give it a name of one line and at most 64 characters.',
}
