// Edits by line number. All those of one reply count in the same version, so they are applied to it together.
import type { Edited, LineSplice } from '../api/files'
import { counted } from '../api/limits'
import type { TextDocument } from '../api/text'
import { ToolError } from '../api/tool'
import { assertNoPlaceholder } from './content-checks'
import { editByLine } from './edit-file'
import { locate, type Stage } from './stage'
import { spliceLines } from './text/edit'
import { splitLines } from './text/lines'
import { findPlainPlaceholder } from './text/placeholder'

const overlap = (a: LineSplice, b: LineSplice): boolean => a.line < b.line + b.count && b.line < a.line + a.count

/** From the bottom up, so that none moves the lines of another. Insertions at one line keep their order. */
const applyAll = (document: TextDocument, splices: LineSplice[]): TextDocument =>
  splices
    .toSorted((a, b) => a.line - b.line || a.count - b.count)
    .reduceRight((soFar, { line, count, content }) => spliceLines(soFar, line, count, content), document)

function assertInRange(shown: string, { text }: TextDocument, { line, count }: LineSplice): void {
  const total = splitLines(text).length
  const last = line + count - 1
  if (last <= total) return
  const size = `${shown} has ${counted(total, 'line')}`
  throw new ToolError(
    count === 0
      ? `line is ${line}, but ${size}. To append, use ${total + 1}.`
      : `end_line is ${last}, but ${size}. Read it again and correct the range.`,
  )
}

export async function spliceFile(stage: Stage, given: string, splice: LineSplice): Promise<Edited> {
  const { path, shown } = locate(stage, given)
  const earlier = stage.beforeReply?.get(path)?.splices ?? []
  const edited = await editByLine(stage, given, (numbered) => {
    assertInRange(shown, numbered, splice)
    if (earlier.some((other) => overlap(other, splice))) {
      throw new ToolError(`An earlier call of this reply changed those lines of ${shown}`, {
        advice:
          'This call wrote nothing. Line numbers in one reply all mean the file as it was before the reply. Read it again.',
      })
    }
    const after = applyAll(numbered, [...earlier, splice])
    if (earlier.length > 0) {
      const advice = 'This call wrote nothing, but the earlier ones stand. Read the file, and write that text out.'
      assertNoPlaceholder(numbered.text, after.text, advice)
    }
    return { before: applyAll(numbered, earlier), after }
  })
  stage.beforeReply?.get(path)?.splices.push(splice)
  // An earlier or later reply may delete the lines that it is meant to stand for.
  return { ...edited, placeholder: findPlainPlaceholder(splice.content) }
}
