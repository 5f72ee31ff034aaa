import { win32 } from 'node:path'
import { phrase } from '@shared/i18n'
import {
  defineExtension,
  defineTool,
  z,
  type Closable,
  type CodeReport,
  type CodeRequest,
  type Commands,
  type KernelProgram,
  type ToolOutput,
} from '../../api'
import javascript from './kernel.cjs?raw'
import python from './kernel.py?raw'

const DEFAULT_SECONDS = 30
const MOST_SECONDS = 24 * 60 * 60
const LONGEST_CODE = 1_000_000

// The kernels' sources are embedded, since no other program can read a packaged app's archive.

const onWindows = process.platform === 'win32'
const virtualEnvironments = ['.venv', 'venv', 'env'].map(
  (folder) => `${folder}/${onWindows ? 'Scripts' : 'bin'}/python`,
)

/**
 * On Windows, Electron is no console program: it attaches to its parent's console, and never to the terminal that it
 * is started in. So the kernel runs on the Node of the desktop package, on that of the npm package, or on the user's.
 */
export function nodePrograms({
  platform,
  execPath,
  resourcesPath,
}: Pick<NodeJS.Process, 'platform' | 'execPath'> & { resourcesPath?: string }): string[] {
  if (platform !== 'win32' || resourcesPath === undefined) return [execPath]
  return [win32.join(resourcesPath, 'node.exe'), win32.join(resourcesPath, '../../../node/bin/node.exe'), 'node']
}

const kernels = {
  javascript: {
    name: 'JavaScript',
    programs: nodePrograms(process),
    args: ['--eval', javascript],
    env: { ELECTRON_RUN_AS_NODE: '1' },
    missing: "Outrigger's own Node was not found. Ask the user to restart Outrigger, or else to install it again.",
  },
  python: {
    name: 'Python',
    programs: [...virtualEnvironments, ...(onWindows ? ['py', 'python'] : ['python3', 'python'])],
    args: ['-u', '-B', '-c', python],
    env: { MPLBACKEND: 'Agg', PYTHONIOENCODING: 'utf-8:backslashreplace' },
    missing:
      'Python was not found: the project has no .venv, venv or env, and no python3 or python is on the PATH. ' +
      'Use javascript, or ask the user to install Python 3.',
  },
} satisfies Record<string, KernelProgram>

function statusOf({ kernel: { name }, timeout }: CodeRequest, { started, interrupted, end }: CodeReport): string[] {
  const lines: string[] = []
  if (interrupted === 'user') lines.push('The user stopped the code. Do not rerun it unasked.')
  if (interrupted === 'timeout')
    lines.push(`Timed out after ${timeout} s and was interrupted. If it needs longer, raise timeout.`)
  if (end) {
    const how =
      end.reason === 'exit'
        ? `exited with code ${end.exitCode}`
        : end.reason === 'signal'
          ? `died of ${end.signal}`
          : 'had to be ended'
    lines.push(`The ${name} kernel ${how}. Its state is gone, and the next call restarts it.`)
  } else if (interrupted) lines.push('Its variables are kept.')
  if (started === 'first') lines.push(`[New ${name} kernel]`)
  else if (started) {
    const cause = started === 'ended' ? 'it had ended' : 'the sandbox settings changed'
    lines.push(`[The ${name} kernel restarted because ${cause}. Its earlier state is gone.]`)
  }
  return lines
}

function summaryOf({ timeout }: CodeRequest, { interrupted, end, failed }: CodeReport): ToolOutput['summary'] {
  if (end) return phrase('code.ended')
  if (interrupted) return interrupted === 'user' ? phrase('code.stopped') : phrase('code.timeout', { seconds: timeout })
  return failed ? phrase('code.failed') : undefined
}

function resultOf(request: CodeRequest, report: CodeReport): ToolOutput {
  const { id, output, fullOutput, images, failed, note, durationMs } = report
  const lines = [
    ...statusOf(request, report),
    output || '(no output)',
    note,
    fullOutput?.problem,
    fullOutput?.path && `Full output: ${fullOutput.path}`,
  ]
  return {
    text: lines.filter(Boolean).join('\n'),
    failed,
    images: images.length > 0 ? images : undefined,
    fullOutput: fullOutput?.path,
    summary: summaryOf(request, report),
    view: { kind: 'terminal', id, command: request.code, output, durationMs },
  }
}

/** The closer lasts as long as the conversation, so it holds one function and not the turn's whole context. */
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
