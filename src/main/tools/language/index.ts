import type { Tool } from '../../api/tool'
import { findReferences, getDiagnostics, getSymbols, gotoDefinition } from './look-ups'
import { renameSymbol } from './rename'

export const languageTools: Tool[] = [getSymbols, gotoDefinition, findReferences, getDiagnostics, renameSymbol]
