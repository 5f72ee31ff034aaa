// What the user types in a review may be based on a text that a save has since replaced.
import { UserError } from '@shared/errors'
import type { ReviewText } from '@shared/review'
import { documentOf } from '../../workspace/text/codec'
import { merge } from '../../workspace/text/merge'
import type { DraftFile } from './state'
import { edit, textOf, type Reviewing } from './file'

const REMEMBERED_VERSIONS = 8

/** The right-hand side as the window has it, by the version that it goes by. */
const shown = new WeakMap<DraftFile, Map<number, string>>()

function remember(file: DraftFile, version: number, text: string): void {
  const others = [...(shown.get(file) ?? [])].filter(([other]) => other !== version)
  shown.set(file, new Map([...others.slice(-REMEMBERED_VERSIONS), [version, text]]))
}

/** The text for the window, which may then send edits of it. */
export async function showText(reviewing: Reviewing, file: DraftFile): Promise<ReviewText | undefined> {
  const text = await textOf(reviewing, file)
  if (text) remember(file, text.version, text.modified)
  return text
}

/** Returns the version that the window's text now stands for. */
export async function takeEdit(
  reviewing: Reviewing,
  file: DraftFile,
  { version, text }: { version: number; text: string },
): Promise<number> {
  const current = (await textOf(reviewing, file))?.modified ?? ''
  const typedOn = version === file.version ? current : shown.get(file)?.get(version)
  const isBehind = typedOn !== current
  const mergeOnto = (base?: string): string | undefined =>
    base === undefined ? undefined : merge(base, text, documentOf(Buffer.from(current), 'utf-8'))?.text
  const merged = isBehind ? mergeOnto(typedOn) : text
  if (merged === undefined) throw new UserError('review.editCollides', { path: file.diff.path })
  await edit(reviewing, file, merged)
  remember(file, version, text)
  if (isBehind) return version
  remember(file, file.version, text)
  return file.version
}
