import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/app'

const server = `import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(readFileSync('page.html')))
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port))`

const call = (name, args) => ({ name, args })
const open = ({ results }) => call('browser', { action: 'navigate', url: /http:[/\d.:]+\d/.exec(results[0])[0] })
const errors = call('browser', { action: 'console' })

test('the agent finds a console error on its dev server, fixes it and sees the fix', async ({ world }) => {
  test.slow()
  const { model, project } = world
  writeFileSync(join(project, 'serve.mjs'), server)
  writeFileSync(join(project, 'page.html'), `<h1></h1><script>documnet.querySelector('h1').append('Open')</script>`)
  world.connect(model.url, { tools: { execute_command: { autoExecute: true } } })
  model.push(
    call('execute_command', { command: 'node serve.mjs', background: true }),
    open,
    errors,
    call('read_file', { path: 'page.html' }),
    call('apply_diff', { path: 'page.html', edits: [{ old_text: 'documnet', new_text: 'document' }] }),
    open,
    errors,
  )
  const { page, send, button, conversation } = await world.launch()
  await send('The heading is missing')
  await button('Allow once').click()
  await expect.poll(() => model.results.length, { timeout: 30_000 }).toBeGreaterThanOrEqual(3)
  expect(model.results[2]).toContain('documnet is not defined')

  await button('Take over').click()
  await button('Accept all').click()
  await expect(page.getByText('you are in control')).toBeVisible()
  await expect.poll(() => model.results.length).toBe(5)
  await button('Hand back').click()
  await expect(conversation).toContainText('Done.')
  expect(model.results[5]).toContain('heading "Open"')
  expect(model.results[6]).toBe('No console errors and no failed requests.')

  await button('Close Browser').click()
  await expect(button('Take over')).toBeHidden()
})
