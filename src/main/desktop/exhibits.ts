import type { Exhibits } from '../api/exhibits'
import type { Desk } from './desk'

export const createExhibits = (_desk: () => Desk | undefined): Exhibits => ({})
