export const terminal = {
  'command.read': '读取 {{id}} 的输出',
  'command.write': '向 {{id}} 输入',
  'command.kill': '停止 {{id}}',
  'command.state.exit': '退出代码 {{exitCode}}',
  'command.state.signal': '被 {{signal}} 终止',
  'command.state.timeout': '{{seconds}} 秒后超时',
  'command.lineTooLong': '未输入任何内容，因为此命令每行最多接受 {{bytes}} 字节；请通过文件提供该文本。',
  'command.state.killed': '已停止',
  'command.state.running': '仍在运行',
  'command.state.background': '正在后台运行',
  'command.state.waiting': '正在等待输入',
}
