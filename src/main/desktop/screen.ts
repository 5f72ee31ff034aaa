import type { Screen } from '../api/screen'
import type { Desk } from './desk'

export const createScreen = (_desk: () => Desk | undefined): Screen => ({})
