import { z } from 'zod'
import { item } from '@shared/documents/passages'
import { phrase } from '@shared/i18n'
import { defineTool } from '../../api/tool'
import { documentsGroup } from '../common'
import { documentName, list, pathOf, prose, writeDocument } from './common'

export const writeDesign = defineTool({
  name: 'write_design',
  label: phrase('tool.write_design.label'),
  description: 'Writes a design to .outrigger/designs. Give all of it each time; what the user wrote in it stays.',
  schema: z.object({
    name: documentName,
    title: prose,
    goals: list.min(1),
    non_goals: list,
    constraints: list,
    interfaces: list.describe('Types, functions and data that change, and how. Markdown'),
    risks: list,
  }),
  group: documentsGroup,
  uses: ['document'],
  modes: ['code', 'design'],
  title: ({ name }) => phrase('tool.write_design', { name }),
  needs: () => [{ kind: 'document', document: 'design' }],
  run: ({ name, title, goals, non_goals, constraints, interfaces, risks }, context) =>
    writeDocument(context, {
      path: pathOf('design', name),
      title,
      contents: {
        Goals: goals.map(item),
        'Non-goals': non_goals.map(item),
        Constraints: constraints.map(item),
        Interfaces: interfaces.map(item),
        Risks: risks.map(item),
      },
      then: 'Only the user can approve it.',
    }),
})
