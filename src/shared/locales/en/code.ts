export const code = {
  'ui.use.code': '{{verdict}} (running code)',
}
