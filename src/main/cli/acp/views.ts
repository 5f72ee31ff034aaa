// A result's view as the content and locations of a tool call.
import { resolve } from 'node:path'
import type { ToolCallContent, ToolCallLocation } from '@agentclientprotocol/sdk'
import type { ToolResult } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { FileDiff, Image, View } from '@shared/views'
import { listOf } from '@shared/workflow'
import type { Core } from '../../app/core'
import { fenced } from '../../conversation/export'
import { changeOf } from '../question-text'

/** Editors read text as Markdown, and within a longer fence it stays text. */
export const literal = (text: string): ToolCallContent => ({
  type: 'content',
  content: { type: 'text', text: fenced(text) },
})

const picture = ({ mediaType, base64 }: Image): ToolCallContent => ({
  type: 'content',
  content: { type: 'image', mimeType: mediaType, data: base64 },
})

async function diffOf(core: Core, root: string, file: FileDiff): Promise<ToolCallContent[]> {
  const { kind, heading, oldText, newText } = await changeOf(core, file)
  if (oldText === undefined || newText === undefined) return [literal(`${heading} ${t('cli.file.noDiff')}`)]
  if (oldText === newText) return [literal(heading)]
  const diff = { path: resolve(root, file.path), oldText: kind === 'new' ? null : oldText, newText }
  // The protocol's diff cannot say that a file moved or is gone.
  return [...(kind === 'moved' || kind === 'removed' ? [literal(heading)] : []), { type: 'diff', ...diff }]
}

export async function diffsOf(core: Core, root: string, files: FileDiff[]): Promise<ToolCallContent[]> {
  const content: ToolCallContent[] = []
  for (const file of files) content.push(...(await diffOf(core, root, file)))
  return content
}

export async function contentOf(core: Core, root: string, result: ToolResult): Promise<ToolCallContent[]> {
  const { view, text, status, images = [] } = result
  switch (view?.kind) {
    case 'diff':
      return [...(await diffsOf(core, root, view.files)), ...(status === 'ok' ? [] : [literal(text)])]
    case 'image':
      return [picture(view)]
    case 'text':
    case 'code':
    case 'note':
      return [literal(view.text), ...images.map(picture)]
    case 'checklist':
      return [literal(listOf(view.todos))]
    case 'agent':
      return [{ type: 'content', content: { type: 'text', text: view.answer } }]
    default:
      return [literal(text), ...images.map(picture)]
  }
}

export function locationsOf(root: string, view: View | undefined): ToolCallLocation[] {
  switch (view?.kind) {
    case 'code':
      return [{ path: resolve(root, view.path), line: view.startLine }]
    case 'diff':
      return view.files.filter(({ after }) => after.kind === 'file').map(({ path }) => ({ path: resolve(root, path) }))
    case 'locations':
      return view.locations.map(({ path, line }) => ({ path: resolve(root, path), line }))
    default:
      return []
  }
}
