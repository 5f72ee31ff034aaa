import { useEffect, useState } from 'react'
import type { PathState } from '@shared/views'
import { sourceOf } from '../ui/image'

/** The `src` of one side of a change. Undefined while it loads, and unless it is an image. */
export function useStoredImage(state: PathState): string | undefined {
  const [loaded, setLoaded] = useState<{ hash: string; source: string }>()
  const hash = state.kind === 'file' ? state.hash : undefined
  useEffect(() => {
    if (!hash) return
    void window.outrigger.request('stored.image', { hash }).then((got) => {
      if (got.ok && got.value) setLoaded({ hash, source: sourceOf(got.value) })
    })
  }, [hash])
  return loaded?.hash === hash ? loaded?.source : undefined
}
