// A project's own test, lint, type and build commands, found by reading its files. Nothing is run.
import { z } from 'zod'
import { parseJson } from '@shared/errors'
import { phrase } from '@shared/i18n'
import type { ProjectScript } from '@shared/ipc'
import { nodeManagerOf, projectFilesOf, pythonManagerOf, type ProjectFiles } from '../workspace/toolchain'

const WANTED = /^(test|lint|build)([:_-][\w:.-]+)?$/
const MAX_SCRIPTS = 12

const packageSchema = z.object({ scripts: z.record(z.string(), z.string().catch('')) }).catch({ scripts: {} })

export const scriptsIn = (project: ProjectFiles): Record<string, string> =>
  packageSchema.parse(parseJson(project.text('package.json'))).scripts

export function packageScript(scripts: Record<string, string>, manager: string, name: string): ProjectScript {
  // `bun test`, `bun build` and `yarn check` are those programs' own tools, not the scripts.
  const needsRun = manager === 'bun' || name === 'check' || (manager === 'npm' && name !== 'test')
  return {
    command: `${manager}${needsRun ? ' run' : ''} ${name}`,
    runs: [scripts[`pre${name}`], scripts[name], scripts[`post${name}`]].filter(Boolean).join('\n'),
  }
}

function packageScripts(project: ProjectFiles): ProjectScript[] {
  const scripts = scriptsIn(project)
  const manager = nodeManagerOf(project)
  return Object.keys(scripts)
    .filter((name) => WANTED.test(name) && scripts[name])
    .map((name) => packageScript(scripts, manager, name))
}

export function makeTargets(project: ProjectFiles, wanted: RegExp): ProjectScript[] {
  const text = project.text('GNUmakefile') || project.text('makefile') || project.text('Makefile')
  const rules = text.replaceAll('\r\n', '\n').matchAll(/^([\w.-]+) *:(?![:=]).*(?:\n+(?:\t|#).*)*/gm)
  const targets = new Map<string, string[]>()
  for (const [rule, name = ''] of rules) {
    const lines = rule.split('\n').filter((line) => line && !line.startsWith('#'))
    if (wanted.test(name)) targets.set(name, [...(targets.get(name) ?? []), ...lines])
  }
  return [...targets].map(([name, lines]) => ({ command: `make ${name}`, runs: lines.join('\n') }))
}

export const toolchain = (commands: Partial<Record<'test' | 'lint' | 'types' | 'build', string>>): ProjectScript[] =>
  (['test', 'lint', 'types', 'build'] as const).flatMap((job) => {
    const command = commands[job]
    return command ? { command, runs: phrase(`ui.script.${job}`) } : []
  })

function pythonTools(project: ProjectFiles): ProjectScript[] {
  const text = project.text('pyproject.toml')
  const manager = pythonManagerOf(project)
  const runner = manager ? `${manager} run ` : ''
  return toolchain({
    test: /\bpytest\b/.test(text) ? `${runner}pytest` : undefined,
    lint: /\bruff\b/.test(text) ? `${runner}ruff check` : undefined,
  })
}

const isVariant = ({ command }: ProjectScript) => Number(/\w[:_-]\w/.test(command.replace(/ -.*/, '')))

/** The first few, with `test` before a variant such as `test:e2e`. */
export const shortlist = (scripts: ProjectScript[]): ProjectScript[] =>
  scripts.toSorted((one, other) => isVariant(one) - isVariant(other)).slice(0, MAX_SCRIPTS)

export function projectScripts(root: string): ProjectScript[] {
  const project = projectFilesOf(root)
  return shortlist([
    ...packageScripts(project),
    ...makeTargets(project, WANTED),
    ...toolchain(project.text('Cargo.toml') ? { test: 'cargo test', lint: 'cargo clippy', build: 'cargo build' } : {}),
    ...toolchain(project.text('go.mod') ? { test: 'go test', lint: 'go vet', build: 'go build' } : {}),
    ...pythonTools(project),
  ])
}
