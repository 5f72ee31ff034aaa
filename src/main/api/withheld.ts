import { counted } from './limits'

/** Tells the model of files that the settings keep from it, if there are any. */
export const withheldNotes = (count: number): string[] =>
  count > 0 ? [`[${counted(count, 'file')} left out as secret or not permitted. Do not work around this.]`] : []
