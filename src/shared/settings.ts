import { z } from 'zod'

export const verdicts = ['allow', 'ask', 'deny'] as const
export type Verdict = (typeof verdicts)[number]

const verdict = z
  .union([z.enum(verdicts), z.boolean()], { error: 'expected "allow", "ask" or "deny"' })
  .transform((value): Verdict => (value === true ? 'allow' : value === false ? 'ask' : value))

export const efforts = ['default', 'none', 'low', 'medium', 'high'] as const
export type Effort = (typeof efforts)[number]

const dollars = z.number().nonnegative()

export const modelSchema = z.strictObject({
  contextWindow: z.int().positive().optional().describe('In tokens. Default: what the server or the known models say.'),
  maxOutputTokens: z.int().positive().optional().describe('The most tokens of one reply.'),
  vision: z.boolean().optional().describe('Whether it is sent images.'),
  price: z
    .strictObject({ input: dollars, output: dollars, cacheRead: dollars.optional(), cacheWrite: dollars.optional() })
    .optional()
    .describe('US dollars for a million tokens.'),
  file: z.string().min(1).optional().describe('For builtin: a GGUF file of your own.'),
})

export const providerSchema = z.strictObject({
  type: z
    .enum(['anthropic', 'openai', 'google', 'openai-compatible', 'chatgpt', 'builtin'])
    .default('openai-compatible')
    .describe('The protocol.'),
  baseUrl: z
    .url({ protocol: /^https?$/, error: 'expected an http or https address' })
    .optional()
    .describe('The server’s address.'),
  apiKeyEnv: z.string().min(1).optional().describe('The variable that holds its key, in place of the keychain.'),
  models: z.record(z.string(), modelSchema).default({}).describe('By id.'),
})

const permissionsSchema = z.strictObject({
  cwdReadFile: verdict.default('allow').describe('Reading files inside the project.'),
  cwdWriteFile: verdict.default('ask').describe('Creating and changing files inside the project.'),
  cwdRemoveFile: verdict.default('ask').describe('Removing files inside the project.'),
  cwdRemoveDir: verdict.default('ask').describe('Removing folders inside the project.'),
  globalReadFile: verdict.default('ask').describe('Reading files outside it.'),
  globalWriteFile: verdict.default('ask').describe('Creating and changing files outside it.'),
  globalRemoveFile: verdict.default('ask').describe('Removing files outside it.'),
  globalRemoveDir: verdict.default('ask').describe('Removing folders outside it.'),
})

const toolSchema = z.strictObject({
  enabled: z.boolean().default(true).describe('Whether the model is offered this tool.'),
  autoExecute: verdict.optional().describe('Inside the project, in place of allow or ask. It never lifts a deny.'),
  outsideWorkspace: verdict
    .optional()
    .describe('Outside the project, in place of allow or ask. It never lifts a deny.'),
})

const texts = z.array(z.string().trim().min(1)).default([])

const commandsSchema = z.strictObject({
  allow: texts.describe('Leading words of commands that run unasked; * stands for one word.'),
  deny: texts.describe('Leading words of commands that never run.'),
  allowReadOnly: z.boolean().default(true).describe('Whether ls, rg, git status and the like run unasked.'),
})

const sandboxSchema = z.strictObject({
  mode: z
    .enum(['off', 'workspace'])
    .default('off')
    .describe('With workspace, commands run unasked in the system’s sandbox.'),
  allowHosts: texts.describe('Hosts that sandboxed commands may reach.'),
  allowWrite: texts.describe('More folders that sandboxed commands may write in.'),
  allowVariables: texts.describe('Variables that sandboxed commands get although they hold a token, key or password.'),
})

const shellSchema = z.strictObject({
  program: z.string().min(1).optional().describe('A name on the path, or a path.'),
  args: z.array(z.string()).optional().describe('Before the command. Default: those that skip start-up files.'),
  env: z.record(z.string(), z.string()).default({}).describe('More variables for commands.'),
})

const variables = z.record(z.string(), z.string())

const oauthSchema = z.object({
  clientId: z.string().min(1).optional().describe('Of a client that is already registered.'),
  clientSecret: z.string().min(1).optional().describe('Of that client.'),
  privateKey: z.string().min(1).optional().describe('In PKCS #8 PEM, in place of the secret.'),
  algorithm: z.string().optional().describe('Of that key. Default: RS256.'),
  issuer: z.string().optional().describe('The only authorization server that gets to see that client.'),
  clientMetadataUrl: z.string().optional().describe('Of a client ID metadata document, in place of registering.'),
  callbackPort: z.int().min(1).max(65535).optional().describe('For the redirect to http://localhost:PORT/callback.'),
  scopes: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe('To ask for, beside those that the server demands.'),
  grant: z
    .enum(['authorization_code', 'client_credentials'])
    .optional()
    .describe('client_credentials signs in without a person.'),
  identityProvider: z
    .object({
      tokenEndpoint: z.string().describe('Of your company’s single sign-on, for cross-app access.'),
      clientId: z.string().describe('Your client there.'),
      idToken: z.string().describe('Your ID token from it.'),
    })
    .optional()
    .describe('Signs in by exchanging an ID token.'),
})

/** The schema is loose, so that an entry can be pasted from another MCP client's file. */
const mcpServerSchema = z.object({
  command: z.string().min(1).optional().describe('Starts a server that speaks on stdio.'),
  args: z.array(z.string()).default([]).describe('Of the command.'),
  env: variables.default({}).describe('More variables for it.'),
  cwd: z.string().optional().describe('Default: the project.'),
  url: z.string().min(1).optional().describe('Of a server that speaks streamable HTTP.'),
  headers: variables.default({}).describe('Sent with each request.'),
  // Some agents write true or false here.
  oauth: z
    .preprocess((value) => (typeof value === 'boolean' ? undefined : value), oauthSchema.optional())
    .optional()
    .describe('For a sign-in that needs more than the server’s address.'),
  description: z.string().optional().describe('Tells the model what its tools are for.'),
  timeout: z.number().positive().optional().describe('Seconds that one call may take.'),
  disabled: z.boolean().default(false).describe('Keeps it from starting.'),
})

const languageServerSchema = z.strictObject({
  command: z.string().min(1).optional().describe('A server that speaks LSP on stdio.'),
  args: z.array(z.string()).optional().describe('Of the command.'),
  env: variables.default({}).describe('More variables for it.'),
  extensions: texts.describe('Of the files that it serves, such as .rb.'),
  languageId: z.string().optional().describe('As the protocol names the language.'),
  initializationOptions: z.record(z.string(), z.unknown()).optional().describe('Passed to it at its start.'),
  disabled: z.boolean().default(false).describe('Keeps it from starting.'),
})

/** The schema is strict, so that the loader can name unknown keys; it warns of them and goes on. */
export const settingsSchema = z.strictObject({
  $schema: z.string().optional(),
  model: z
    .string()
    .regex(/^[^/]+\/.+$/, 'expected PROVIDER/ID')
    .optional()
    .describe('PROVIDER/ID, split at the first slash.'),
  providers: z.record(z.string(), providerSchema).default({}).describe('Model servers, by a name of your choice.'),
  imageModel: z
    .string()
    .regex(/^[^/]+\/.+$/, 'expected PROVIDER/ID')
    .optional()
    .describe('An image model of OpenAI or Google, as PROVIDER/ID.'),
  webSearch: z
    .strictObject({
      service: z.enum(['brave', 'tavily', 'searxng']).optional().describe('What web_search uses.'),
      url: z
        .url({ protocol: /^https?$/, error: 'expected an http or https address' })
        .optional()
        .describe('Of a SearXNG server, or in place of the service’s own.'),
      apiKeyEnv: z.string().min(1).optional().describe('Default: BRAVE_API_KEY or TAVILY_API_KEY.'),
    })
    .prefault({}),
  reasoningEffort: z.enum(efforts).default('default').describe('How hard a model that can reason does so.'),
  retrySeconds: z.int().nonnegative().default(120).describe('For how long a busy or dropped request is tried again.'),
  maxCost: z.number().positive().optional().describe('US dollars. A turn stops once it has cost this much.'),
  checks: texts.describe('Command lines that must pass before a turn that has changed files is done.'),
  checkSeconds: z.int().positive().max(86_400).default(1200).describe('A check that runs longer has failed.'),
  permissions: permissionsSchema
    .prefault({})
    .describe('cwd is inside the project, global is outside. No key implies another.'),
  tools: z.record(z.string(), toolSchema).default({}).describe('By the name of the tool, such as write_file.'),
  commands: commandsSchema.prefault({}),
  sandbox: sandboxSchema.prefault({}),
  additionalDirectories: texts.describe('Folders that count as inside the project.'),
  secretFiles: texts.describe('Globs of files that ask before they are read, beside the built-in ones.'),
  allowSecretFiles: texts.describe('Globs of files that are exempt from the built-in secrets, in the sandbox too.'),
  disabledSources: texts.describe(
    'Absolute paths of instructions, skills, commands, sub-agents and rules to leave out.',
  ),
  subagents: z
    .strictObject({
      parallel: z.int().min(1).max(16).default(3).describe('How many sub-agents of one reply run at once.'),
      maxSteps: z.int().positive().default(50).describe('The most model requests that one sub-agent makes.'),
    })
    .prefault({}),
  undo: z
    .strictObject({
      storeMegabytes: z.int().positive().default(2048).describe('The most that checkpoints take. The oldest go first.'),
    })
    .prefault({}),
  encoding: z.string().min(1).default('auto').describe('For new files, and for files that are not detected as UTF.'),
  shell: shellSchema
    .prefault({})
    .describe("The shell for commands. Default: bash. On Windows, Git's bash or else PowerShell."),
  mcpServers: z.record(z.string(), mcpServerSchema).default({}).describe('Other programs’ tools, a group each.'),
  languageServers: z
    .record(z.string(), languageServerSchema)
    .default({})
    .describe('More language servers, or changes to typescript, pyright, gopls, rust-analyzer and clangd.'),
  browser: z
    .strictObject({
      program: z.string().min(1).optional().describe('Default: the installed Chrome, Edge or Chromium.'),
    })
    .prefault({}),
  computer: z
    .strictObject({ enabled: z.boolean().default(false).describe('Whether the agent may see and use the desktop.') })
    .prefault({}),
  editor: z
    .union([z.enum(['auto', 'vscode', 'cursor', 'zed', 'jetbrains']), z.array(z.string().min(1)).min(1)], {
      error: 'expected auto, vscode, cursor, zed, jetbrains, or a list of a program and its arguments',
    })
    .default('auto')
    .describe('What opens path:line. In a list of your own, {path} and {line} are filled in.'),
  locale: z.enum(['system', 'en', 'zh-CN']).default('system').describe('The language of the window.'),
  theme: z.enum(['system', 'light', 'dark']).default('system').describe('The colours of the window.'),
})

/** A `Read` or `Edit` rule of Claude Code's. `glob` is a line of a .gitignore file in `folder`. */
export interface FileRule {
  access: 'read' | 'write'
  verdict: 'ask' | 'deny'
  folder: string
  glob: string
  /** As it is written. */
  rule: string
}

export type Settings = z.output<typeof settingsSchema> & {
  /** The rules of Claude Code's settings that no key of ours can hold. `ask` has command rules. No hook is run. */
  claudeRules?: { ask: string[]; files: FileRule[]; hooks: { file: string; events: string[] }[] }
  /** Those of `checks` that the project brings, and the rules of `commands.deny` that it does not. */
  projectChecks?: { lines: string[]; deny: string[] }
}
export type ProviderSettings = z.output<typeof providerSchema>
export type McpServerSettings = z.output<typeof mcpServerSchema>
export type ModelSettings = z.output<typeof modelSchema>
/** Where a value comes from. One with no source is a default. */
export type Source = 'user' | 'project' | 'saved' | 'flags' | 'claude'
export type PermissionKey = keyof Settings['permissions']

/** The kinds of thing that a call can need. `Need` in the tool API says what each means. */
export type Use =
  | 'read'
  | 'write'
  | 'removeFile'
  | 'removeDir'
  | 'command'
  | 'code'
  | 'input'
  | 'lookup'
  | 'record'
  | 'document'
  | 'agent'
  | 'action'
  | 'host'
