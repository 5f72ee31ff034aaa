export const web = {
  'tool.web_search.label': 'Search the web',
  'tool.web_search.title': 'Search the web for {{query}}',
  'tool.web_search.results_one': '{{count}} result',
  'tool.web_search.results_other': '{{count}} results',
  'tool.web_fetch.label': 'Fetch web pages',
  'tool.web_fetch.title': 'Fetch {{url}}',
}
