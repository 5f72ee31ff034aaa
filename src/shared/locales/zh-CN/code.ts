export const code = {
  'ui.use.code': '{{verdict}}（运行代码）',
  'tool.run_code.label': '运行代码',
  'tool.run_code': '运行 {{language}}：{{line}}',
  'policy.code': '代码能做命令能做的一切，因此需要批准（{{setting}}）。',

  'code.failed': '失败',
  'code.timeout': '{{seconds}} 秒后中断',
  'code.stopped': '已停止',
  'code.ended': '内核已退出',
}
