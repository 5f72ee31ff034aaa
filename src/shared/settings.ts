import { z } from 'zod'

export const verdicts = ['allow', 'ask', 'deny'] as const
export type Verdict = (typeof verdicts)[number]

const verdict = z
  .union([z.enum(verdicts), z.boolean()], { error: 'expected "allow", "ask" or "deny"' })
  .transform((value): Verdict => (value === true ? 'allow' : value === false ? 'ask' : value))

const modelSchema = z.strictObject({
  contextWindow: z.int().positive().optional(),
  maxOutputTokens: z.int().positive().optional(),
  vision: z.boolean().optional(),
})

export const providerSchema = z.strictObject({
  type: z.enum(['anthropic', 'openai-compatible']).default('openai-compatible'),
  baseUrl: z.url({ protocol: /^https?$/, error: 'expected an http or https address' }).optional(),
  apiKeyEnv: z.string().min(1).optional(),
  models: z.record(z.string(), modelSchema).default({}),
})

const permissionsSchema = z.strictObject({
  cwdReadFile: verdict.default('allow'),
  cwdWriteFile: verdict.default('ask'),
  cwdRemoveFile: verdict.default('ask'),
  cwdRemoveDir: verdict.default('ask'),
  globalReadFile: verdict.default('ask'),
  globalWriteFile: verdict.default('ask'),
  globalRemoveFile: verdict.default('ask'),
  globalRemoveDir: verdict.default('ask'),
})

const shellSchema = z.strictObject({
  program: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).default({}),
})

/** Strict, so that the loader can name unknown keys; it warns of them and goes on. */
export const settingsSchema = z.strictObject({
  model: z
    .string()
    .regex(/^[^/]+\/.+$/, 'expected PROVIDER/ID')
    .optional(),
  providers: z.record(z.string(), providerSchema).default({}),
  permissions: permissionsSchema.prefault({}),
  encoding: z.string().min(1).default('auto'),
  shell: shellSchema.prefault({}),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
})

export type Settings = z.output<typeof settingsSchema>
export type ProviderSettings = z.output<typeof providerSchema>
export type PermissionKey = keyof Settings['permissions']
