import { phrase } from '@shared/i18n'
import type { Need, ToolOutput } from '../../api/tool'

export const globalChange = (text: string): Need => ({
  kind: 'record',
  confirm: { reason: phrase('memory.global'), text },
})

export const shown = (text: string): ToolOutput => ({ text, view: { kind: 'text', text } })
