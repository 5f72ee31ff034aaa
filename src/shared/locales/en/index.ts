import { cli } from './cli'
import { core } from './core'
import { models } from './models'
import { sandbox } from './sandbox'
import { settings } from './settings'
import { shell } from './shell'
import { terminal } from './terminal'
import { tools } from './tools'
import { ui } from './ui'

export const en = { ...core, ...tools, ...terminal, ...models, ...cli, ...ui, ...shell, ...sandbox, ...settings }
