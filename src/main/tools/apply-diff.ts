import { z } from 'zod'
import { phrase } from '@shared/i18n'
import type { TextDocument, TextEditing } from '../api/text'
import { defineTool, ToolError } from '../api/tool'
import { editNeeds, editOutput, filePath } from './common'

const edit = z.object({
  old_text: z.string().describe('Copied from the file, and unique in it'),
  new_text: z.string(),
  all: z.boolean().optional().describe('Replace every match'),
})

const FIELD_OF_AN_EDIT = /^((old|new)_?(text|string)|(replace_?)?all)$/i

function applyEdits(text: TextEditing, document: TextDocument, edits: z.output<typeof edit>[]): TextDocument {
  return edits.reduce((soFar, { old_text, new_text, all = false }, index) => {
    try {
      return text.replace(soFar, old_text, new_text, all)
    } catch (error) {
      if (!(error instanceof ToolError) || edits.length === 1) throw error
      throw new ToolError(`Edit ${index + 1} of ${edits.length} failed, so none was made: ${error.message}`)
    }
  }, document)
}

export const applyDiff = defineTool({
  name: 'apply_diff',
  label: phrase('tool.apply_diff.label'),
  description: 'Changes parts of one file, all or nothing. Give either edits, which apply in order, or patch.',
  schema: z
    .object({
      path: filePath,
      edits: z.array(edit).optional(),
      patch: z.string().optional().describe('A unified diff'),
    })
    .refine(
      ({ edits, patch }) => Boolean(edits?.length) !== Boolean(patch),
      'Give either edits or patch, and not both',
    ),
  guidance:
    'Change existing files with apply_diff, quoting just enough to be unique. Line ends and encodings are kept for you.',
  aliases: { edit: {} },
  adapt(input) {
    const { true: own, false: others = [] } = Object.groupBy(
      Object.entries(input),
      ([name]) => `${FIELD_OF_AN_EDIT.test(name)}` as const,
    )
    return own && !input.edits && !input.patch
      ? { ...Object.fromEntries(others), edits: [Object.fromEntries(own)] }
      : input
  },
  essential: true,
  uses: ['write'],
  title: ({ path }) => phrase('tool.apply_diff', { path }),
  needs: editNeeds,

  async run({ path, edits = [], patch }, { files, text }) {
    const { shown } = files.stat(path)
    const edited = await files.edit(path, patch ? 'diff' : 'text', (document) =>
      patch ? text.patch(document, patch) : applyEdits(text, document, edits),
    )
    return editOutput(edited, shown, `Edited ${shown}.`)
  },
})
