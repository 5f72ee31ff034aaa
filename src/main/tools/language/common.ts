import { z } from 'zod'
import { phrase } from '@shared/i18n'
import type { Findings } from '../../api/language'
import { CONTENT_LIMIT, fitting } from '../../api/limits'
import type { ToolOutput } from '../../api/tool'
import { filePath, lineNumber } from '../common'

const MAX_PLACES = 300

export const symbolAt = z.object({ path: filePath, line: lineNumber, symbol: z.string().min(1) })

export function listed({ places, notes }: Findings, none: string, separator = ' '): ToolOutput {
  if (places.length === 0) return { text: [none, ...notes].join('\n'), summary: phrase('summary.nothingFound') }
  const lines = fitting(
    places.map(
      ({ path, line, text }) => `${path}:${line}${text === undefined ? ' (use read_file)' : `:${separator}${text}`}`,
    ),
    { ...CONTENT_LIMIT, lines: MAX_PLACES },
  )
  const more = lines.length < places.length ? [`[The first ${lines.length} of ${places.length}.]`] : []
  const locations = places.slice(0, lines.length).map((place) => ({ ...place, text: place.text?.split('\n', 1)[0] }))
  return {
    text: [...lines, ...more, ...notes].join('\n'),
    summary: phrase('summary.found', { count: places.length }),
    view: { kind: 'locations', locations },
  }
}
