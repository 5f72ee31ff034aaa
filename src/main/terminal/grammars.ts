// Tree-sitter's runtime starts once, and each grammar is loaded on first use.
import { createRequire } from 'node:module'
import type * as TreeSitter from '@vscode/tree-sitter-wasm'

const packages = createRequire(import.meta.url)
const parsers = new Map<string, Promise<TreeSitter.Parser>>()
let started: Promise<void> | undefined

async function load(grammar: string): Promise<TreeSitter.Parser> {
  const { Parser, Language } = packages('@vscode/tree-sitter-wasm') as typeof TreeSitter
  await (started ??= Parser.init())
  const language = await Language.load(packages.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`))
  return new Parser().setLanguage(language)
}

export function parserFor(grammar: string): Promise<TreeSitter.Parser> {
  const parser = parsers.get(grammar) ?? load(grammar)
  parsers.set(grammar, parser)
  return parser
}
