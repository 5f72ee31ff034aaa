export const history = {
  'tool.history_search.label': 'Search history',
  'tool.history_search': 'Search history for {{query}}',
  'tool.history_read.label': 'Read history',
  'tool.history_read': 'Read a conversation',
  'history.none': 'no matches',
}
