import { defineExtension } from '../../api'

export const code = defineExtension({ tools: [] })
