// The commands of a project that suit as checks, found by reading its files. Nothing is run.
import type { ProjectScript } from '@shared/ipc'
import { nodeManagerOf, projectFilesOf, pythonLauncherOf, toolchainOf, type ProjectFiles } from '../workspace/toolchain'
import { makeTargets, packageScript, scriptsIn, shortlist, toolchain } from './scripts'

const CHECK = /^(test|lint|type-?checks?|types|tsc|check)([:_-][\w:.-]+)?$/
/** By their names, these go on until they are stopped, or rewrite files. */
const NO_CHECK = /[:_-](watch|ui|dev|debug|open|serve|fix|write|update)\b/
const WATCHES =
  /--(watch(All)?|ui|inspect-brk|looponfail)(?![\w-]|[= ]false)|\b(tsc|mocha|ava|vitest)\b[^;&|\n]*\s-w\b|\b(nodemon|watchexec|ptw|cypress open|(vitest|cargo) (watch|dev))\b/
/** Runners that watch in a terminal unless they are told not to, with the argument that tells them. */
const RUN_ONCE: [RegExp, string][] = [
  [/(^|\s)vitest(?=\s|$)(?!.*\s(run|--run|--no-watch|--watch=false)\b)/, '--run'],
  [/\b(react-scripts|craco) test\b(?!.*--watchAll=false)/, '--watchAll=false'],
  [/\bng test\b(?!.*--(no-watch|watch[= ]false))/, '--watch=false'],
  [/\bkarma start\b(?!.*--single-run)/, '--single-run'],
]
const TSC = { npm: 'npx --no-install tsc', pnpm: 'pnpm exec tsc', yarn: 'yarn tsc', bun: 'bun run tsc' }

const argumentToEnd = (step: string): string | undefined =>
  /\bCI=(1|true)\b/.test(step) ? undefined : RUN_ONCE.find(([runner]) => runner.test(step))?.[1]

/** The commands that a script runs, with those of the scripts that it starts. Its own last command comes last. */
function stepsOf(scripts: Record<string, string>, name: string, seen = new Set<string>()): string[] {
  if (seen.has(name) || !Object.hasOwn(scripts, name)) return []
  seen.add(name)
  const body = scripts[name] ?? ''
  const started = [...body.matchAll(/\b(?:npm|pnpm|yarn|bun)(?: run)? ([\w:.-]+)(?![^;&|]*--run\b)/g)]
  const others = [`pre${name}`, `post${name}`, ...started.map(([, other = '']) => other)]
  return [...others.flatMap((other) => stepsOf(scripts, other, seen)), ...body.split(/[;&|]+/)]
}

function packageChecks(project: ProjectFiles): ProjectScript[] {
  const scripts = scriptsIn(project)
  const manager = nodeManagerOf(project)
  const found = Object.entries(scripts).flatMap(([name, body]): ProjectScript[] => {
    if (!CHECK.test(name) || NO_CHECK.test(name) || !body || body.includes('no test specified')) return []
    const steps = stepsOf(scripts, name)
    // An argument reaches only the script's last command.
    if (steps.some((step) => WATCHES.test(step)) || steps.slice(0, -1).some(argumentToEnd)) return []
    const { command, runs } = packageScript(scripts, manager, name)
    const argument = argumentToEnd(steps.at(-1) ?? '')
    return [{ command: argument ? `${command}${manager === 'npm' ? ' --' : ''} ${argument}` : command, runs }]
  })
  const config = project.text('tsconfig.json')
  // With references, the top configuration often covers no file, and would always pass.
  const needsTsc =
    config !== '' &&
    !config.includes('"references"') &&
    project.text('package.json').includes('"typescript"') &&
    !found.some(({ runs }) => typeof runs === 'string' && /\b(tsc|svelte-check)\b/.test(runs))
  return [...found, ...toolchain({ types: needsTsc ? `${TSC[manager as keyof typeof TSC]} --noEmit` : undefined })]
}

function pythonChecks(project: ProjectFiles): ProjectScript[] {
  const settings = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt']
  const text = settings.map((name) => project.text(name)).join('\n')
  const tool = (name: string, files: string[], args = ''): string | undefined =>
    new RegExp(`\\b${name}\\b`).test(text) || files.some((file) => project.has(file))
      ? `${pythonLauncherOf(project)} -m ${name}${args}`
      : undefined
  return toolchain({
    lint: tool('ruff', ['ruff.toml', '.ruff.toml'], ' check'),
    types: tool('mypy', ['mypy.ini', '.mypy.ini'], ' .') ?? tool('pyright', ['pyrightconfig.json']),
  })
}

/** Complete command lines that test, lint or check the types of the project, and that end by themselves. */
export function suggestedChecks(root: string): ProjectScript[] {
  const project = projectFilesOf(root)
  // The toolchain's command for a script or a target may watch, so those are found here.
  const tests = toolchainOf(root).test.filter((command) => !/^(npm|pnpm|yarn|bun|make) /.test(command))
  return shortlist([
    ...packageChecks(project),
    ...makeTargets(project, CHECK).filter(
      ({ command, runs }) => !NO_CHECK.test(command) && !(typeof runs === 'string' && WATCHES.test(runs)),
    ),
    ...tests.flatMap((test) => toolchain({ test })),
    ...toolchain(project.has('Cargo.toml') ? { lint: 'cargo clippy', types: 'cargo check' } : {}),
    ...toolchain(project.has('go.mod') ? { lint: 'go vet ./...' } : {}),
    ...pythonChecks(project),
  ])
}
