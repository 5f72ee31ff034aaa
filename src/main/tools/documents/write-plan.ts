import { z } from 'zod'
import { kindOf } from '@shared/documents/parse'
import { item } from '@shared/documents/passages'
import { phrase } from '@shared/i18n'
import { defineTool, ToolError } from '../../api/tool'
import { documentsGroup } from '../common'
import { documentName, pathOf, prose, textAt, writeDocument } from './common'

export const writePlan = defineTool({
  name: 'write_plan',
  label: phrase('tool.write_plan.label'),
  description: 'Writes a plan to .outrigger/plans. Give all of it each time; what the user wrote in it stays.',
  schema: z.object({
    name: documentName,
    title: prose,
    source: z.string().optional().describe('The path of the design or review that it comes from'),
    steps: z
      .array(z.object({ step: prose, verify: prose.describe('How it will be checked') }))
      .min(1)
      .max(200),
  }),
  group: documentsGroup,
  uses: ['document'],
  modes: ['code', 'plan'],
  title: ({ name }) => phrase('tool.write_plan', { name }),
  needs: () => [{ kind: 'document', document: 'plan' }],
  async run({ name, title, source, steps }, context) {
    const from = source ? context.files.stat(source).shown : undefined
    if (from && (!['design', 'review'].includes(kindOf(from) ?? '') || (await textAt(context, from)) === undefined))
      throw new ToolError(`${from} is no design or review`, {
        advice: 'Give the path of one under .outrigger, or leave source out.',
      })
    const output = await writeDocument(context, {
      path: pathOf('plan', name),
      title,
      contents: {
        Source: from ? [`[${from.split('/').at(-1)}](<${from.replace('.outrigger', '..')}>)`] : undefined,
        Steps: steps.map(({ step, verify }) => item(`[ ] ${step}\n${item(`Verify: ${verify}`)}`)),
      },
      then: 'Only the user can approve it.',
    })
    return { ...output, summary: phrase('summary.steps', { count: steps.length }) }
  },
})
