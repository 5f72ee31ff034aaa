import { z } from 'zod'
import { phrase } from '@shared/i18n'
import { defineTool, ToolError } from '../api/tool'

export const askUser = defineTool({
  name: 'ask_user',
  label: phrase('tool.ask_user.label'),
  description: 'Asks the user a question and waits for the answer. Use it only for a choice that is theirs to make.',
  schema: z.object({
    question: z.string().trim().min(1),
    options: z.array(z.string().trim().min(1)).max(12).optional().describe('They can also answer in their own words'),
  }),
  uses: [],
  offeredIf: ({ hasPerson }) => hasPerson,
  title: ({ question }) => question,
  needs: () => [],

  async run({ question, options = [] }, { ask }) {
    if (!ask)
      throw new ToolError('Nobody is here to answer', {
        advice: 'Make a sensible choice, and say in your answer what you assumed.',
      })
    const answer = await ask(question, options)
    if (answer === undefined)
      return {
        text: 'The user skipped the question. Make a sensible choice, and say which.',
        summary: phrase('summary.skipped'),
      }
    return { text: `The user answered: ${answer}`, summary: answer }
  },
})
