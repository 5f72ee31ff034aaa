import type { TextEditing } from '../../api/text'
import { rewrite, spliceLines } from './edit'
import { hunksOf, splitLines } from './lines'
import { replaceText } from './match'
import { applyPatch } from './patch'

export const textEditing: TextEditing = {
  replace: replaceText,
  patch: applyPatch,
  spliceLines,
  rewrite,
  lines: splitLines,
  hunks: hunksOf,
}
