import { phrase } from '@shared/i18n'
import { defineExtension, defineTool, z, type Closable, type Commands } from '../../api'
import { kernels } from './kernels'
import { resultOf } from './result'

const DEFAULT_SECONDS = 30
const MOST_SECONDS = 24 * 60 * 60
const LONGEST_CODE = 1_000_000

/** It lasts as long as the conversation, so it holds one function and not the turn's whole context. */
const closerOf = ({ endKernel }: Commands, name: string): Closable => ({ close: () => endKernel(name) })

const runCode = defineTool({
  name: 'run_code',
  label: phrase('tool.run_code.label'),
  description:
    "Run code in the project's folder. Variables last from call to call. Gives the output, the last expression's " +
    "value and matplotlib figures. JavaScript is Node with await, require and import; Python uses the project's " +
    'virtual environment. Standard input is empty.',
  schema: z.object({
    language: z.enum(['javascript', 'python']),
    code: z
      .string()
      .max(LONGEST_CODE, `must be at most ${LONGEST_CODE} characters: read data from a file`)
      .refine((text) => text.trim() !== '', 'must not be empty'),
    timeout: z
      .number()
      .positive('must be more than 0 seconds')
      .max(MOST_SECONDS, `must be at most ${MOST_SECONDS}: it is in seconds, not milliseconds`)
      .optional()
      .describe(`Seconds until it is interrupted. Default: ${DEFAULT_SECONDS}`),
  }),
  group: { name: 'code', description: 'run JavaScript or Python, keeping variables' },
  uses: ['code'],
  title: ({ language, code }) =>
    phrase('tool.run_code', { language: kernels[language].name, line: /.{0,80}/u.exec(code.trim())?.[0] ?? '' }),
  needs: ({ language, code }) => [{ kind: 'code', language, code }],

  async run({ language, code, timeout = DEFAULT_SECONDS }, { commands, keep }) {
    const kernel = kernels[language]
    keep('conversation', `kernel ${language}`, () => closerOf(commands, kernel.name))
    const request = { kernel, code: code.replace(/^\uFEFF/, ''), timeout }
    return resultOf(request, await commands.evaluate(request))
  },
})

export const code = defineExtension({ tools: [runCode] })
