import { phrase } from '@shared/i18n'
import { defineTool } from '../../../api'
import { group } from '../group'
import { schema } from './schema'

export const browser = defineTool({
  name: 'browser',
  label: phrase('tool.browser.label'),
  description:
    'Drive a real browser. navigate(url), read, click(ref), type(ref, text), press(key, ref?) and scroll(pixels?, ref?) ' +
    'give the page as an outline with element references. console gives errors and failed requests since the last ' +
    'navigate. Navigate again to reload. close leaves a popup or the page.',
  details: ({ mode }) => (mode === 'code' ? '' : 'In this mode you can only look: no click, type or press.'),
  schema,
  group,
  uses: ['host'],
  title: ({ action, url = '', ref = '', text = '', key = '' }) =>
    phrase(`tool.browser.${action}`, { url, ref, key, text: text.slice(0, 80) }),
  // Origins are known only from the page and the turn so far, so the call has them judged as it runs.
  needs: () => [],
  run: async (args, context) => (await import('./run')).run(args, context),
})
