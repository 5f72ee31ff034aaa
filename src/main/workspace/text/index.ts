import type { TextEditing } from '../../api/text'
import { anchorsIn } from './anchors'
import { rewrite, spliceLines } from './edit'
import { hunksOf, splitLines } from './lines'
import { replaceText } from './match'
import { applyHunks, applyPatch } from './patch'

export const textEditing: TextEditing = {
  anchors: anchorsIn,
  replace: replaceText,
  patch: applyPatch,
  applyHunks,
  spliceLines,
  rewrite,
  lines: splitLines,
  hunks: hunksOf,
}
