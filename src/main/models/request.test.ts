import { expect, onTestFinished, test, vi } from 'vitest'
import { listen } from '../../../test/support/http'
import { closedAfterTest, hello } from '../../../test/support/models'
import { ANSWER_LIMIT } from './limits'
import { modelFetch } from './model-fetch'
import { loadProtocol } from './protocol'
import { requestReply } from './request'

test('uses one client for the replies of a model, and measures each reply on its own', async () => {
  const limit = vi.spyOn(ANSWER_LIMIT, 'bytes', 'get').mockReturnValue(1000)
  onTestFinished(() => limit.mockRestore())
  // Two of these would pass the limit.
  const padding = `: ${'.'.repeat(600)}\n`
  const chunk = JSON.stringify({ choices: [{ delta: {}, finish_reason: 'stop' }] })
  const body = `${padding}data: ${chunk}\n\ndata: [DONE]\n\n`
  const { origin } = closedAfterTest(await listen(({ response }) => void response.end(body)))
  const protocol = await loadProtocol('openai-compatible')
  const connect = vi.spyOn(protocol, 'connect')
  const facts = { vision: false, contextWindow: 1000, costOf: () => undefined }
  const model = { name: 'test/model', id: 'model', endpoint: { baseUrl: origin, fetch: modelFetch }, protocol, facts }
  const ask = () => requestReply(model, { system: '', entries: [hello], tools: [] }, () => {}, AbortSignal.any([]))

  await ask()
  await ask()
  expect(connect).toHaveBeenCalledOnce()

  await Promise.all([ask(), ask()])
  expect(connect).toHaveBeenCalledTimes(2)
})
