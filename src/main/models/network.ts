import type { Settings } from '@shared/settings'
import type { Network } from '../api/system'
import { httpFetch, routedFetch } from './http'

export const networkFor = (settings: Settings): Network => ({
  async lookUp(hostname) {
    const { lookup } = await import('node:dns/promises')
    const found = await lookup(hostname, { all: true }).catch(() => [])
    return found.map(({ address }) => address)
  },
  fetch(url, request, route) {
    const init = { ...request, redirect: 'manual' as const }
    return route ? routedFetch(url, init, route) : httpFetch(url, init)
  },
  searchKey(service) {
    const variable = settings.webSearch.apiKeyEnv ?? `${service.toUpperCase()}_API_KEY`
    return { variable, value: process.env[variable]?.trim() || undefined }
  },
})
