// Files as bytes, for what is not text.
import { FILE_LIMIT, type ChangeSet } from '../api/files'
import { formatSize } from '../api/limits'
import { ToolError } from '../api/tool'
import { assertMayCreate } from './new-path'
import { assertFile, bytesAt, locate, missingFolders, stateAt, type Stage } from './stage'
import { sameContent } from './write/state'

export async function readBytes(stage: Stage, given: string): Promise<Buffer> {
  const info = locate(stage, given)
  assertFile(info)
  if (info.size > FILE_LIMIT.readBytes)
    throw new ToolError(`${info.shown} is over the limit of ${formatSize(FILE_LIMIT.readBytes)}`, {
      advice: 'Use a command.',
    })
  return bytesAt(stage, info.path)
}

export async function putBytes(stage: Stage, given: string, bytes: Uint8Array): Promise<ChangeSet> {
  const info = locate(stage, given)
  if (info.kind === 'absent') assertMayCreate(stage, info)
  else assertFile(info)
  const before = await stateAt(stage, info.path)
  const mode = before.kind === 'file' ? before.mode : undefined
  const after = { kind: 'file' as const, ...stage.blobs.put(Buffer.from(bytes)), mode }
  return sameContent(before, after) ? [] : [...missingFolders(stage, info.path), { path: info.path, before, after }]
}
