export const skills = {
  'tool.read_skill.label': '读取技能',
  'tool.read_skill': '读取技能 {{name}}',
  'skill.broken': '已跳过技能 {{path}}，因为其 front matter 不是有效的 YAML（{{cause}}）；请更正。',
  'skill.noDescription': '已跳过技能 {{path}}；请在开头添加包含 name 和 description 的 front matter。',
  'skill.badName': '已跳过技能 {{path}}；其 name 须为单行，且不超过 64 个字符。',
}
