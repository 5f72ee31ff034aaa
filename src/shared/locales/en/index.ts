import { builtin } from './builtin'
import { cli } from './cli'
import { composer } from './composer'
import { conversation } from './conversation'
import { core } from './core'
import { models } from './models'
import { modelsWindow } from './models-window'
import { review } from './review'
import { sandbox } from './sandbox'
import { settings } from './settings'
import { shell } from './shell'
import { terminal } from './terminal'
import { tools } from './tools'
import { ui } from './ui'
import { undo } from './undo'
import { undoWindow } from './undo-window'
import { workbench } from './workbench'
import { memory } from './memory'
import { history } from './history'
import { memoryWindow } from './memory-window'
import { skills } from './skills'
import { workflow } from './workflow'
import { workflowWindow } from './workflow-window'
import { language } from './language'
import { mcp } from './mcp'
import { acp } from './acp'
import { media } from './media'
import { web } from './web'
import { extensions } from './extensions'
import { code } from './code'
import { browser } from './browser'
import { computer } from './computer'

export const en = {
  ...core,
  ...tools,
  ...terminal,
  ...models,
  ...builtin,
  ...cli,
  ...ui,
  ...shell,
  ...sandbox,
  ...settings,
  ...review,
  ...composer,
  ...conversation,
  ...workbench,
  ...undo,
  ...undoWindow,
  ...modelsWindow,
  ...memory,
  ...history,
  ...memoryWindow,
  ...skills,
  ...computer,
  ...browser,
  ...code,
  ...extensions,
  ...web,
  ...media,
  ...acp,
  ...mcp,
  ...language,
  ...workflow,
  ...workflowWindow,
}
