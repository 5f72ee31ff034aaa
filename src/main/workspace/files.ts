import type { Files } from '../api/files'
import { createFile, editFile, textFileAt } from './edit-file'
import { readContent } from './read/file'
import { listFolder } from './read/list'
import { locate, namesIn, type Stage } from './stage'
import { movePath, removePath } from './tree'

export function createFiles(stage: Stage, signal: AbortSignal): Files {
  return {
    stat: (path, options) => locate(stage, path, options),
    isEmptyFolder: (path) => namesIn(stage, locate(stage, path).path).length === 0,
    read: (path, range) => readContent(stage, path, range, signal),
    text: async (path) => (await textFileAt(stage, locate(stage, path))).text,
    list: (path, depth) => listFolder(stage, path, depth),
    edit: (path, basis, edit) => editFile(stage, path, basis, edit),
    create: (path, content) => createFile(stage, path, content),
    remove: (path) => removePath(stage, path),
    move: (from, to) => movePath(stage, from, to),
  }
}
