// A project's own test, lint and build commands, found by reading its files. Nothing is run.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { phrase } from '@shared/i18n'
import type { ProjectScript } from '@shared/ipc'

const WANTED = /^(test|lint|build)([:_-][\w:.-]+)?$/
const MAX_BYTES = 1024 * 1024
const MAX_SCRIPTS = 12

const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' }
const PYTHON_RUNNERS = { 'uv.lock': 'uv run ', 'poetry.lock': 'poetry run ', 'pdm.lock': 'pdm run ' }

const packageSchema = z.object({
  packageManager: z.string().catch(''),
  scripts: z.record(z.string(), z.string().catch('')),
})

/** Plain files only: a link could lead to a secret, and a pipe would never end. */
function read(root: string, name: string): string | undefined {
  try {
    const stat = lstatSync(join(root, name))
    return stat.isFile() && stat.size <= MAX_BYTES
      ? new TextDecoder().decode(readFileSync(join(root, name)))
      : undefined
  } catch {
    return undefined
  }
}

const byFile = (root: string, choices: Record<string, string>): string | undefined =>
  Object.entries(choices).find(([name]) => existsSync(join(root, name)))?.[1]

function readPackage(root: string): z.output<typeof packageSchema> {
  try {
    return packageSchema.parse(JSON.parse(read(root, 'package.json') ?? ''))
  } catch {
    return { packageManager: '', scripts: {} }
  }
}

function packageScripts(root: string): ProjectScript[] {
  const { packageManager, scripts } = readPackage(root)
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(packageManager)?.[1] ?? byFile(root, LOCKFILES) ?? 'npm'
  // `bun test` and `bun build` are Bun's own tools, not the scripts.
  const needsRun = (name: string) => manager === 'bun' || (manager === 'npm' && name !== 'test')
  return Object.keys(scripts)
    .filter((name) => WANTED.test(name) && scripts[name])
    .map((name) => ({
      command: `${manager}${needsRun(name) ? ' run' : ''} ${name}`,
      runs: [scripts[`pre${name}`], scripts[name], scripts[`post${name}`]].filter(Boolean).join('\n'),
    }))
}

function makeTargets(root: string): ProjectScript[] {
  const text = read(root, 'GNUmakefile') ?? read(root, 'makefile') ?? read(root, 'Makefile') ?? ''
  const rules = text.replaceAll('\r\n', '\n').matchAll(/^([\w.-]+) *:(?![:=]).*(?:\n+(?:\t|#).*)*/gm)
  const targets = new Map<string, string[]>()
  for (const [rule, name = ''] of rules) {
    const lines = rule.split('\n').filter((line) => line && !line.startsWith('#'))
    if (WANTED.test(name)) targets.set(name, [...(targets.get(name) ?? []), ...lines])
  }
  return [...targets].map(([name, lines]) => ({ command: `make ${name}`, runs: lines.join('\n') }))
}

const toolchain = (commands: Partial<Record<'test' | 'lint' | 'build', string>>): ProjectScript[] =>
  (['test', 'lint', 'build'] as const).flatMap((job) => {
    const command = commands[job]
    return command ? { command, runs: phrase(`ui.script.${job}`) } : []
  })

function pythonTools(root: string): ProjectScript[] {
  const text = read(root, 'pyproject.toml') ?? ''
  const runner = byFile(root, PYTHON_RUNNERS) ?? ''
  return toolchain({
    test: /\bpytest\b/.test(text) ? `${runner}pytest` : undefined,
    lint: /\bruff\b/.test(text) ? `${runner}ruff check` : undefined,
  })
}

export function projectScripts(root: string): ProjectScript[] {
  const isVariant = ({ command }: ProjectScript) => Number(/[:_-]/.test(command))
  return [
    ...packageScripts(root),
    ...makeTargets(root),
    ...toolchain(read(root, 'Cargo.toml') ? { test: 'cargo test', lint: 'cargo clippy', build: 'cargo build' } : {}),
    ...toolchain(read(root, 'go.mod') ? { test: 'go test', lint: 'go vet', build: 'go build' } : {}),
    ...pythonTools(root),
  ]
    .sort((one, other) => isVariant(one) - isVariant(other))
    .slice(0, MAX_SCRIPTS)
}
