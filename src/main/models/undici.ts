// The parts of undici that we use. Its index also loads mocks, caches and WebSockets, which adds 8 ms to a start.
import api from 'undici/lib/api/index.js'
import Dispatcher from 'undici/lib/dispatcher/dispatcher.js'

export { default as Agent } from 'undici/lib/dispatcher/agent.js'
export { default as EnvHttpProxyAgent } from 'undici/lib/dispatcher/env-http-proxy-agent.js'

// The index would add these methods, and a proxy's tunnel is opened with one of them.
Object.assign(Dispatcher.prototype, api)
