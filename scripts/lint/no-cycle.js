// Cycles among the imports that run as a module loads. Imports of types and lazy imports cannot cause one.
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import ts from 'typescript'
import { ownTarget, src } from './imports.js'

function fileOf(importer, specifier) {
  const target = ownTarget(importer, specifier)
  return (
    target && [`${target}.ts`, `${target}.tsx`, join(target, 'index.ts'), join(target, 'index.tsx')].find(existsSync)
  )
}

const parsed = new Map()

function importsOf(file) {
  // An editor keeps this module loaded while the files change.
  const { mtimeMs } = statSync(file, { throwIfNoEntry: false }) ?? {}
  if (!mtimeMs) return []
  if (parsed.get(file)?.mtimeMs !== mtimeMs) {
    const files = ts
      .createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest)
      .statements.filter((node) => node.moduleSpecifier && !node.isTypeOnly && !node.importClause?.isTypeOnly)
      .flatMap((node) => fileOf(file, node.moduleSpecifier.text) ?? [])
    parsed.set(file, { mtimeMs, files })
  }
  return parsed.get(file).files
}

function route(from, to, seen = new Set()) {
  if (from === to) return [to]
  if (seen.has(from)) return undefined
  seen.add(from)
  for (const next of importsOf(from)) {
    const rest = route(next, to, seen)
    if (rest) return [from, ...rest]
  }
}

export const noCycle = {
  meta: { type: 'problem', schema: [] },
  create: (context) => ({
    'ImportDeclaration, ExportAllDeclaration, ExportNamedDeclaration'({ source, importKind, exportKind }) {
      const file = source && (importKind ?? exportKind) !== 'type' && fileOf(context.filename, source.value)
      const cycle = file && route(file, context.filename)
      if (!cycle) return
      context.report({ node: source, message: `A cycle: ${cycle.map((path) => relative(src, path)).join(' → ')}.` })
    },
  }),
}
