import { z } from 'zod'
import { FOLDERS } from '@shared/documents/parse'
import { paragraph, updateDocument, type Contents } from '@shared/documents/passages'
import { counted } from '../../api/limits'
import { ToolError, type ToolContext, type ToolOutput } from '../../api/tool'

export const prose = z.string().trim().min(1)
export const list = z.array(prose)

export const documentName = z
  .string()
  .trim()
  .overwrite((name) => name.replace(/\.md$/i, '').replace(/\s+/g, '-'))
  .refine(
    (name) =>
      /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,79}$/u.test(name) && !/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name),
    'must be a plain name of at most 80 letters, digits and hyphens, with no folder',
  )
  .describe('A short file name. The same name updates that document')

export const pathOf = (kind: keyof typeof FOLDERS, name: string): string => `${FOLDERS[kind]}/${name}.md`

/** Returns undefined if the document does not exist yet. */
export async function textAt({ files }: ToolContext, path: string): Promise<string | undefined> {
  const { kind, shown } = files.stat(path)
  // Where letter case does not matter, the file may be spelled otherwise.
  if (shown.toLowerCase().normalize() !== path.toLowerCase().normalize())
    throw new ToolError(`${path} leads through a link to ${shown}, and a document must stay in its folder`, {
      advice: 'Tell the user.',
    })
  return kind === 'absent' ? undefined : files.text(path)
}

export interface Writing {
  path: string
  /** The title of a new document. An existing one keeps its own. */
  title: string
  contents: Contents
  /** Makes further changes in place, after the contents have been updated. */
  amend?: (text: string) => string
  /** What the model should do next. */
  then?: string
}

export async function writeDocument(context: ToolContext, writing: Writing): Promise<ToolOutput> {
  const { path, title, contents, amend = (text) => text, then = '' } = writing
  const { files, text } = context
  const isNew = (await textAt(context, path)) === undefined
  let updated = updateDocument(`# ${paragraph(title)}\n`, contents)
  const { changes, seen } = isNew
    ? files.create(path, amend(updated.text))
    : await files.edit(path, 'nothing', (document) => {
        updated = updateDocument(document.text, contents)
        return text.rewrite(document, amend(updated.text))
      })
  const notes = [
    changes.length > 0 ? `Wrote ${path}.` : `${path} already reads like that.`,
    updated.kept > 0 && `It keeps ${counted(updated.kept, 'passage')} that the user wrote; read it to see them.`,
    updated.leftOut > 0 &&
      `The user has changed or removed ${counted(updated.leftOut, 'passage')} of yours, and that stands.`,
    then,
  ]
  return { text: notes.filter(Boolean).join(' '), changes, seen }
}
