import fs from 'node:fs'
import { join } from 'node:path'

/** With the context's size given, Outrigger sends the server nothing but chat requests. */
export function useModelAt(home, baseUrl) {
  const providers = { bench: { baseUrl, models: { model: { contextWindow: 1_000_000 } } } }
  fs.writeFileSync(join(home, 'settings.json'), JSON.stringify({ model: 'bench/model', providers }))
}
