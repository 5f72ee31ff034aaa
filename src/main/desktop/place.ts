// Where the user was, so that the next start goes back there. Losing it costs a click, so no failure here is reported.
import { readFileSync, writeFileSync } from 'node:fs'
import { z } from 'zod'

const placeSchema = z.object({
  root: z.string().optional(),
  /** The open conversation of each project, by its id. */
  conversations: z.record(z.string(), z.string().optional()).default({}),
  /** The projects, by real path, whose first-opening offer was answered or dismissed. */
  introduced: z.array(z.string()).default([]),
})
export type Place = z.output<typeof placeSchema>

export function loadPlace(file: string): Place {
  try {
    return placeSchema.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    return placeSchema.parse({})
  }
}

export function savePlace(file: string, place: Place): void {
  try {
    writeFileSync(file, JSON.stringify(place))
  } catch {
    // See above.
  }
}
