import type { SeenFile } from '@shared/conversation'
import { FILE_LIMIT, type FileContent, type Files, type LineRange } from '../api/files'
import { ToolError } from '../api/tool'
import { putBytes, readBytes } from './bytes'
import { createFile, editFile, textFileAt } from './edit-file'
import { spliceFile } from './line-edit'
import { readNotebook } from './notebook/read'
import { readContent } from './read/file'
import { listFolder } from './read/list'
import { learn } from './seen'
import { addToStage, bytesAt, canStage, locate, namesIn, stagedChanges, type Stage } from './stage'
import { movePath, removePath } from './tree'
import { hashOf } from './write/blobs'

async function read(stage: Stage, given: string, range: LineRange, signal: AbortSignal): Promise<FileContent> {
  const content = (await readNotebook(stage, given, range)) ?? (await readContent(stage, given, range, signal))
  if (content.kind !== 'image') return content
  const { path, size } = locate(stage, given)
  return size > FILE_LIMIT.editBytes
    ? content
    : { ...content, seen: { path, hash: hashOf(await bytesAt(stage, path)) } }
}

export function createFiles(stage: Stage, signal: AbortSignal): Files {
  return {
    stat: (path, options) => locate(stage, path, options),
    isEmptyFolder: (path) => namesIn(stage, locate(stage, path).path).length === 0,
    read: (path, range) => read(stage, path, range, signal),
    text: async (path) => (await textFileAt(stage, locate(stage, path))).text,
    list: (path, depth) => listFolder(stage, path, depth),
    edit: (path, basis, edit) => editFile(stage, path, basis, edit),
    splice: (path, splice) => spliceFile(stage, path, splice),
    create: (path, content) => createFile(stage, path, content),
    bytes: (path) => readBytes(stage, path),
    put: (path, bytes) => putBytes(stage, path, bytes),
    async compose(steps) {
      const draft = {
        ...stage,
        pending: new Map(stage.pending),
        known: new Map(stage.known),
        beforeReply: stage.beforeReply && new Map(stage.beforeReply),
      }
      const own: Stage = { ...stage, pending: new Map() }
      const seen: SeenFile[] = []
      for (const step of steps) {
        const made = await step(createFiles(draft, signal))
        if (!canStage(own, made.changes))
          throw new ToolError('This would turn a file into a folder, or a folder into a file', {
            advice: 'Do that in two calls.',
          })
        for (const one of [draft, own]) addToStage(one, made.changes)
        learn(draft.known, made.seen)
        seen.push(...(made.seen ?? []))
      }
      stage.beforeReply = draft.beforeReply
      return { changes: stagedChanges(own), seen }
    },
    remove: (path) => removePath(stage, path),
    move: (from, to) => movePath(stage, from, to),
  }
}
