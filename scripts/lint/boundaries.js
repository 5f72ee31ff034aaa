// Which part of src may import what.
import { isBuiltin } from 'node:module'
import { relative, sep } from 'node:path'
import { ownTarget, src } from './imports.js'

/** The folders of src/main. Each imports only from those after it. */
export const LAYERS = [
  'desktop',
  'cli',
  'service',
  'doctor',
  'app',
  'conversation',
  'agent',
  'runtime',
  'tools',
  'extensions',
  'mcp',
  'changes',
  'memory',
  'workflow',
  'customization',
  'models',
  'language',
  'terminal',
  'workspace',
  'store',
  'settings',
  'policy',
  'api',
  'base',
]

/** They reach the machine through their context alone. */
const CONFINED = ['tools', 'extensions']

/** A folder of main, of src, or of the project. */
function partOf(file) {
  const [top, folder] = relative(src, file).split(sep)
  return top === 'main' || top === '..' ? folder : top
}

function ownProblem(from, to) {
  if ([from, 'shared', 'resources', 'package.json'].includes(to)) return undefined
  if (!LAYERS.includes(from) || !LAYERS.includes(to)) return `${from} cannot import ${to}.`
  if (CONFINED.includes(from) && to !== 'api') return `Of our code, ${from} imports only api and @shared.`
  if (to === 'extensions' && from !== 'app') return 'Only app imports extensions.'
  if (LAYERS.indexOf(to) < LAYERS.indexOf(from)) return `${from} lies below ${to} and cannot import it.`
}

function packageProblem(from, name) {
  if (/^electron(\/|$)/.test(name) && !['desktop', 'preload'].includes(from)) {
    return 'Only desktop and preload import electron.'
  }
  if (isBuiltin(name) && !LAYERS.includes(from)) return `${from} runs without Node.`
  if (CONFINED.includes(from) && /^(node:)?(fs|child_process)(\/|$)|^node-pty$/.test(name)) {
    return 'A tool reaches files and processes through its context.'
  }
}

export const boundaries = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const from = partOf(context.filename)
    function check({ source }) {
      if (typeof source?.value !== 'string') return
      const target = ownTarget(context.filename, source.value)
      const message = target ? ownProblem(from, partOf(target)) : packageProblem(from, source.value)
      if (message) context.report({ node: source, message })
    }
    return {
      Program(node) {
        if ([...LAYERS, 'shared', 'preload', 'renderer'].includes(from)) return
        context.report({ node, message: `Give ${from} its place in LAYERS, in scripts/lint/boundaries.js.` })
      },
      'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType': check,
    }
  },
}
