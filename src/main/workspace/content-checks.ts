// Mistakes in what a model writes that no edit tool may save.
import { readFileSync } from 'node:fs'
import { attempt } from '@shared/errors'
import { startOf } from '../api/limits'
import { ToolError } from '../api/tool'
import { nativePath } from '../base/file-names'
import { lstatIfReachable } from './paths'
import type { Stage } from './stage'
import { documentOf } from './text/codec'
import { findCopiedNumber } from './text/line-numbers'
import { findPlaceholder } from './text/placeholder'

const MAX_COMPARED_FILES = 50
const MAX_COMPARED_BYTES = 2 * 1024 * 1024

const quote = (line: string): string => JSON.stringify(startOf(line, 200))

function textsRead({ known }: Stage, except: string): string[] {
  return [...known]
    .filter(([path, { encoding }]) => path !== except && encoding !== undefined)
    .slice(-MAX_COMPARED_FILES)
    .flatMap(([path, { encoding = 'utf-8' }]) => {
      const stats = lstatIfReachable(path)
      if (!stats?.isFile() || stats.size > MAX_COMPARED_BYTES) return []
      return attempt(() => documentOf(readFileSync(nativePath(path)), encoding).text) ?? []
    })
}

export function assertNoPlaceholder(before: string, after: string, advice: string): void {
  const placeholder = findPlaceholder(before, after)
  if (placeholder === undefined) return
  throw new ToolError(`The line ${quote(placeholder)} is a placeholder for text that would be lost`, { advice: advice })
}

export function checkContent(stage: Stage, path: string, before: string, after: string): void {
  const copied = findCopiedNumber(path, before, after, () => textsRead(stage, path))
  if (copied !== undefined) {
    throw new ToolError(`The line ${quote(copied)} starts with a line number from a read`, {
      advice:
        'Nothing was written. Send the text without the number and tab before each line. To number the lines of a file, use a command.',
    })
  }
  assertNoPlaceholder(
    before,
    after,
    'Nothing was written. Write that text out, or leave it out of the edit. ' +
      'If you mean such a comment, remove the text first, and add the comment in a later reply.',
  )
}
