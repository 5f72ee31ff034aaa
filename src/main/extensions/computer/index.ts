import { defineExtension } from '../../api'
import { browserTools } from './browser'
import { desktopTools } from './desktop'

export const computer = defineExtension({ tools: [...browserTools, ...desktopTools] })
