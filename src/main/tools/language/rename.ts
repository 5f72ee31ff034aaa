import { z } from 'zod'
import { phrase } from '@shared/i18n'
import type { Edited } from '../../api/files'
import { counted } from '../../api/limits'
import { defineTool, ToolError } from '../../api/tool'
import { editNeeds, languageGroup } from '../common'
import { symbolAt } from './common'

const NAME = /^(?:r#|[#@'])?[\p{ID_Start}$_][\p{ID_Continue}$]*[?!']?$/u

export const renameSymbol = defineTool({
  name: 'rename_symbol',
  label: phrase('tool.rename_symbol.label'),
  description: 'Renames a symbol on a line, and every use of it in the project.',
  schema: symbolAt.extend({ new_name: z.string().min(1) }),
  group: languageGroup,
  uses: ['write', 'read'],
  title: ({ symbol, new_name: name }) => phrase('tool.rename_symbol', { symbol, name }),
  needs: editNeeds,

  async run({ new_name: name, ...at }, { files, text, language, require }) {
    if (!NAME.test(name))
      throw new ToolError(`${JSON.stringify(name)} is not an identifier`, { advice: 'Give the new name alone.' })
    const renamed = await language.rename(at, name)
    if (renamed.length === 0)
      throw new ToolError(`${at.symbol} cannot be renamed there`, {
        advice: 'Give a line of code that declares or uses it.',
      })
    // A review's outcome can quote the file to the model.
    for (const { path, needsRead } of renamed) if (needsRead) await require({ kind: 'read', path })
    const edits: Edited[] = []
    for (const { path, before, after } of renamed) {
      const edited = await files.edit(path, 'nothing', (document) => {
        if (document.text === before) return text.rewrite(document, after)
        throw new ToolError(`${files.stat(path).shown} was saved meanwhile`, {
          advice: 'Nothing was changed. Call again.',
        })
      })
      edits.push(edited)
    }
    const changes = edits.flatMap((edited) => edited.changes)
    if (changes.length === 0) return { text: 'It has that name already.', summary: phrase('summary.unchanged') }
    const lines = renamed.map(({ path, count }) => `${files.stat(path).shown}: ${counted(count, 'place')}`)
    return {
      text: [`Renamed ${at.symbol} to ${name} in ${counted(renamed.length, 'file')}.`, ...lines.slice(0, 100)].join(
        '\n',
      ),
      changes,
      seen: edits.flatMap(({ seen }) => seen),
    }
  },
})
