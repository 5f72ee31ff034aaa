// Tree-sitter's runtime starts once, and each grammar is loaded on first use.
import { createRequire } from 'node:module'
import { setFlagsFromString } from 'node:v8'
import type * as TreeSitter from '@vscode/tree-sitter-wasm'

const TIERING_BUDGET = { usual: 13_000_000, most: 2 ** 31 - 1 }

const packages = createRequire(import.meta.url)
const parsers = new Map<string, Promise<TreeSitter.Parser>>()
let started: Promise<void> | undefined

async function load(grammar: string): Promise<TreeSitter.Parser> {
  const { Parser, Language } = packages('@vscode/tree-sitter-wasm') as typeof TreeSitter
  await (started ??= Parser.init())
  // V8 would soon optimise a grammar's huge lexer, which takes a core for seconds and gains nothing on short texts.
  // An instance keeps the budget that it was made with. The flag goes back, or no cached code would match afterwards.
  setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET.most}`)
  const language = await Language.load(
    packages.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`),
  ).finally(() => setFlagsFromString(`--wasm-tiering-budget=${TIERING_BUDGET.usual}`))
  return new Parser().setLanguage(language)
}

export function parserFor(grammar: string): Promise<TreeSitter.Parser> {
  const parser = parsers.get(grammar) ?? load(grammar)
  parsers.set(grammar, parser)
  return parser
}
