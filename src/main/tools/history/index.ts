import type { Tool } from '../../api/tool'
import { historyRead } from './read'
import { historySearch } from './search'

export const historyTools: Tool[] = [historySearch, historyRead]
