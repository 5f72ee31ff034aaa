export const computer = {
  'computer.label': '使用桌面',
  'computer.screenshot': '查看屏幕',
  'computer.move': '移动指针',
  'computer.click': '在桌面上单击',
  'computer.drag': '在桌面上拖动',
  'computer.scroll': '在桌面上滚动',
  'computer.type': '在桌面上输入',
  'computer.key': '在桌面上按键',
  'computer.banner': 'Outrigger 正在使用你的桌面。按 {{shortcut}} 可停止。',
  'computer.section': '计算机操控',
  'ui.key.computer.enabled': '允许代理查看和使用桌面',
  'ui.hint.computer.enabled': '截图会发送给模型，模型必须支持视觉。这些操作不受沙箱限制，也无法撤销。',
}
