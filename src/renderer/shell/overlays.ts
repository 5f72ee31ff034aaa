// Which of the shell's own dialogs are open.
import { create } from 'zustand'
import type { Conversation } from '@shared/conversation'

export const useOverlays = create<{
  palette: boolean
  doctor?: boolean
  renaming?: Conversation
  deleting?: Conversation
}>(() => ({
  palette: false,
}))
