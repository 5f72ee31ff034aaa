export const skills = {
  'tool.read_skill.label': 'Read skills',
  'tool.read_skill': 'Read the skill {{name}}',
  'skill.broken': 'The skill {{path}} was skipped, because its front matter is not valid YAML ({{cause}}); correct it.',
  'skill.noDescription':
    'The skill {{path}} was skipped; start it with front matter that has a name and a description.',
  'skill.badName': 'The skill {{path}} was skipped; give it a name of one line and at most 64 characters.',
}
