export const history = {
  'tool.history_search.label': '搜索历史记录',
  'tool.history_search': '在历史记录中搜索 {{query}}',
  'tool.history_read.label': '读取历史记录',
  'tool.history_read': '读取对话',
  'history.none': '无匹配项',
}
