// Simplified Chinese, translated by a model.
import { doctor } from './doctor'
import { help } from './help'
import { menus } from './menus'
import { packaging } from './packaging'

export const zhCN = {
  ...doctor,
  ...help,
  ...menus,
  ...packaging,
}
