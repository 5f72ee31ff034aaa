import { z } from '../../../api'
import { webAddress } from '../../web/address'

const REQUIRED: Record<string, ('url' | 'ref' | 'text' | 'key')[]> = {
  navigate: ['url'],
  click: ['ref'],
  type: ['ref', 'text'],
  press: ['key'],
}

export const schema = z
  .object({
    action: z.enum(['navigate', 'read', 'click', 'type', 'press', 'scroll', 'screenshot', 'console', 'close']),
    url: z
      .string()
      .max(8000)
      .refine((text) => webAddress(text), 'expected a full http or https address, without a user name or password')
      .optional(),
    ref: z
      .string()
      .regex(/^(f\d+)?e\d+$/, 'expected a reference from the outline, such as e12')
      .optional()
      .describe('An element of the latest outline, such as e12'),
    text: z.string().max(100_000).optional().describe("Replaces a field's text, or names a list's option"),
    key: z.string().min(1).max(50).optional().describe('Such as Enter or Control+a'),
    pixels: z.int().optional().describe('To scroll down; negative for up. Default: 600'),
    confirm: z.boolean().optional().describe('Answer OK if the page asks for confirmation'),
    start_line: z.int().min(1).optional().describe('To read on in a long outline'),
  })
  .superRefine((args, check) => {
    for (const name of REQUIRED[args.action] ?? [])
      if (args[name] === undefined)
        check.addIssue({ code: 'custom', path: [name], message: `${args.action} needs ${name}` })
  })

export type Args = z.output<typeof schema>
