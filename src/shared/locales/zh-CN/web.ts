export const web = {
  'tool.web_search.label': '搜索网页',
  'tool.web_search.title': '在网上搜索 {{query}}',
  'tool.web_search.results_other': '{{count}} 个结果',
  'tool.web_fetch.label': '获取网页',
  'tool.web_fetch.title': '获取 {{url}}',
}
