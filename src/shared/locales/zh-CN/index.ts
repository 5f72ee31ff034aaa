// Simplified Chinese, translated by a model.
import { acp } from './acp'
import { browser } from './browser'
import { builtin } from './builtin'
import { cli } from './cli'
import { code } from './code'
import { composer } from './composer'
import { computer } from './computer'
import { conversation } from './conversation'
import { core } from './core'
import { doctor } from './doctor'
import { extensions } from './extensions'
import { help } from './help'
import { history } from './history'
import { language } from './language'
import { mcp } from './mcp'
import { media } from './media'
import { memory } from './memory'
import { memoryWindow } from './memory-window'
import { menus } from './menus'
import { models } from './models'
import { modelsWindow } from './models-window'
import { packaging } from './packaging'
import { review } from './review'
import { sandbox } from './sandbox'
import { settings } from './settings'
import { shell } from './shell'
import { skills } from './skills'
import { terminal } from './terminal'
import { tools } from './tools'
import { ui } from './ui'
import { undo } from './undo'
import { undoWindow } from './undo-window'
import { web } from './web'
import { workbench } from './workbench'
import { workflow } from './workflow'
import { workflowWindow } from './workflow-window'

export const zhCN = {
  ...acp,
  ...browser,
  ...builtin,
  ...cli,
  ...code,
  ...composer,
  ...computer,
  ...conversation,
  ...core,
  ...doctor,
  ...extensions,
  ...help,
  ...history,
  ...language,
  ...mcp,
  ...media,
  ...memory,
  ...memoryWindow,
  ...menus,
  ...models,
  ...modelsWindow,
  ...packaging,
  ...review,
  ...sandbox,
  ...settings,
  ...shell,
  ...skills,
  ...terminal,
  ...tools,
  ...ui,
  ...undo,
  ...undoWindow,
  ...web,
  ...workbench,
  ...workflow,
  ...workflowWindow,
}
