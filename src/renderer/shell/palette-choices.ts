import fuzzysort from 'fuzzysort'
import {
  Archive,
  BookMarked,
  ArrowDown,
  ArrowUp,
  Command,
  Download,
  FileDiff,
  Folder,
  FolderOpen,
  MessageSquare,
  NotebookText,
  PanelLeft,
  Pencil,
  Pin,
  Redo2,
  Repeat,
  Search,
  Settings,
  Square,
  SquarePen,
  SquareTerminal,
  TextCursor,
  Stethoscope,
  Trash2,
  Undo2,
  type LucideIcon,
} from 'lucide-react'
import type { CommandId } from '@shared/app-commands'
import type { Conversation } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { act } from '../state/app'
import { availableCommands, runCommand } from './commands'
import { openConversation, titleOf } from './conversations'
import { shortcutOf } from './keys'

const LIMIT = 50

const icons: Record<CommandId, LucideIcon> = {
  newConversation: SquarePen,
  openFolder: FolderOpen,
  settings: Settings,
  palette: Command,
  memory: BookMarked,
  sidebar: PanelLeft,
  terminal: SquareTerminal,
  changes: FileDiff,
  plan: NotebookText,
  nextMode: Repeat,
  composer: TextCursor,
  find: Search,
  stop: Square,
  undoTurn: Undo2,
  redoTurn: Redo2,
  next: ArrowDown,
  previous: ArrowUp,
  rename: Pencil,
  pin: Pin,
  archive: Archive,
  export: Download,
  doctor: Stethoscope,
  delete: Trash2,
}

export interface Choice {
  key: string
  icon: LucideIcon
  label: string
  detail?: string
  run: () => void
}

export function choicesFor(query: string, { project, projects }: Overview, conversations: Conversation[]): Choice[] {
  const choices: Choice[] = [
    ...availableCommands()
      .filter((id) => id !== 'palette')
      .map((id) => ({
        key: id,
        icon: icons[id],
        label: t(`do.${id}`),
        detail: shortcutOf(id),
        run: () => runCommand(id),
      })),
    ...projects
      .filter(({ id }) => id !== project?.id)
      .map(({ id, name, root }) => ({
        key: root,
        icon: Folder,
        label: name,
        detail: root,
        run: () => act('project.open', { projectId: id }),
      })),
    ...conversations.map((conversation) => ({
      key: conversation.id,
      icon: conversation.archived ? Archive : MessageSquare,
      label: titleOf(conversation),
      detail: projects.find(({ id }) => id === conversation.projectId)?.name,
      run: () => openConversation(conversation.id),
    })),
  ]
  if (query.trim() === '') return choices.slice(0, LIMIT)
  return fuzzysort.go(query, choices, { key: 'label', limit: LIMIT, threshold: 0 }).map(({ obj }) => obj)
}
