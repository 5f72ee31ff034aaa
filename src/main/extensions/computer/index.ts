import { defineExtension } from '../../api'
import { browser } from './browser'
import { desktop } from './desktop'

export const computer = defineExtension({ tools: [browser, desktop] })
