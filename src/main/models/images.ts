import type { Settings } from '@shared/settings'
import type { ImageModel } from '../api/system'

/** Undefined when none is configured. */
export function imageModelFor(settings: Settings, home: string): ImageModel | undefined {
  const name = settings.imageModel
  if (!name) return undefined
  return {
    name,
    generate: async (request, signal) =>
      (await import('./image-request')).requestImage({ settings, home, name }, request, signal),
  }
}
