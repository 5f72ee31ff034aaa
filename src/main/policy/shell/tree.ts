// From the grammar's tree to steps. Only listed nodes are understood, and every character must be accounted for.
import type { Command, Line, Word } from './line'
import { readWord, type Scan } from './words'

/** Where bash ends a here-document. The grammar is checked against this. */

interface HereDocument {
  quoted: boolean
  start: number
  bodyEnd: number
  /** After the closing delimiter. */
  end: number
  /** Bash 3.2, which macOS ships, ends `$(` at a stray `)` even inside a here-document. */
  endsEarlyInOldBash: boolean
}

/** `from` and `to` enclose the operator and its delimiter. Undefined for all but the plain forms. */
function hereDocument(source: string, from: number, to: number, nested: boolean): HereDocument | undefined {
  const head = /^<<(-?)[ \t]*(?:(['"]?)(\w[\w.-]*)\2|\\(\w+))$/.exec(source.slice(from, to))
  const start = source.indexOf('\n', to) + 1
  if (!head || start === 0 || !/^(\s|$)/.test(source.charAt(to)) || /<<|\\\n/.test(source.slice(to, start)))
    return undefined
  const delimiter = head[3] ?? head[4] ?? ''
  const quoted = head[2] !== ''
  let at = start
  for (const line of source.slice(start).split('\n')) {
    const text = head[1] ? line.replace(/^\t+/, '') : line
    if (text === delimiter) {
      const stray = source.slice(start, at).replace(/(?<!\\)\([^()'"`\n\\]*\)/g, '')
      return { quoted, start, bodyEnd: at, end: at + line.length, endsEarlyInOldBash: nested && stray.includes(')') }
    }
    if ((!quoted && line.endsWith('\\')) || (text.startsWith(delimiter) && text.includes(')'))) return undefined
    at += line.length + 1
  }
  return undefined
}

export interface Node {
  type: string
  named: boolean
  start: number
  end: number
  children: Node[]
}

const set = (names: string): Set<string> => new Set(names.split(' '))
const GROUPS = set(
  'program list pipeline negated_command compound_statement if_statement elif_clause else_clause while_statement do_group',
)
const JOINS = set('&& || | |& ; & ! { } ( ) $( <( >( ` if then elif else fi while until do done')
const WORDS = set(
  'word number string raw_string ansi_c_string concatenation simple_expansion expansion brace_expression command_name variable_name test_operator extglob_pattern command_substitution process_substitution arithmetic_expansion $ == =~ = !=',
)
export const EXPANSIONS = set('command_substitution process_substitution arithmetic_expansion expansion')
const STATEMENTS = set(
  'command declaration_command unset_command redirected_statement variable_assignment file_redirect subshell list pipeline',
)
const KEYWORDS = set('if then elif else fi while until for select in do done case esac function coproc { } ! [[ ]]')

export function readTree(source: string, root: Node): Line {
  const line: Line = { steps: [] }
  let steps = line.steps
  const textOf = ({ start, end }: Node): string => source.slice(start, end)
  const broken = (): void => void (line.broken = true)
  const unfollowed = (text: string): void => void (line.unfollowed ??= text)
  const join = (text: string): void => void steps.push({ kind: 'join', text })

  /** What bash sees between two nodes, which must be blank. */
  function gap(from: number, to: number): string {
    const text = source.slice(from, to)
    const blanks = text.replaceAll('\\\n', '')
    if (/[^ \t\n]/.test(blanks) || (text !== '' && blanks === '')) broken()
    return blanks
  }

  function subshell(node: Node): void {
    const outer = steps
    outer.push({ kind: 'subshell', steps: (steps = []) })
    group(node)
    steps = outer
  }

  /** Finds the commands in a construct whose own effect is not followed. */
  function search(node: Node): void {
    unfollowed(textOf(node))
    for (const child of node.children) {
      join(';')
      if (STATEMENTS.has(child.type)) statement(child)
      else if (child.type.endsWith('_substitution')) subshell(child)
      else search(child)
    }
    join(';')
  }

  function scanOf(node: Node): Scan {
    const within = (parent: Node): Node[] => (EXPANSIONS.has(parent.type) ? [parent] : parent.children.flatMap(within))
    const substitution = (at: number): number | undefined => {
      const found = within(node).find(({ start }) => start === at)
      if (!found) return undefined
      const text = textOf(found)
      // Bash ends a backquote at the next one whatever the quotes, and reads its backslashes twice.
      if (text.startsWith('`') && !/^`[^`\\]*`$/.test(text)) broken()
      if (found.type.endsWith('_substitution') && !text.startsWith('$((')) subshell(found)
      else search(found)
      return found.end
    }
    return { source, substitution, unfollowed, broken }
  }

  const word = (node: Node): Word => readWord(scanOf(node), node.start, node.end)

  /** The children of a node that bash must see on one line, with its words apart. */
  function parts(node: Node, children = node.children): Node[] {
    children.forEach((child, index) => {
      const before = children[index - 1]
      const blanks = gap(before?.end ?? node.start, child.start)
      if (blanks.includes('\n')) broken()
      if (!before?.named || blanks !== '' || before.type === 'file_descriptor') return
      const mayTouch = child.type.endsWith('_redirect') && /^[<>&]/.test(textOf(child))
      if (!mayTouch || /(^|\s)(\d+|\{.*\})$/.test(textOf(before))) broken()
    })
    return children
  }

  /** The grammar hangs a command's redirects, and the words after them, on the whole list before. */
  function lastCommand(): Command | undefined {
    const step = steps.findLast(({ kind }) => kind === 'command' || kind === 'join')
    return step?.kind === 'command' ? step : undefined
  }

  function argument(node: Node, command: Command | undefined): void {
    if (command && WORDS.has(node.type)) command.words.push(word(node))
    else broken()
  }

  function redirect(node: Node, command: Command | undefined): void {
    if (node.type === 'heredoc_redirect') return hereRedirect(node, command)
    const children = [...parts(node)]
    const descriptor = children[0]?.type === 'file_descriptor' ? textOf(children.shift() ?? node) : undefined
    const operator = children.shift()?.type ?? ''
    if (!/^\d?$/.test(descriptor ?? '')) broken()
    const first = operator.endsWith('-') ? undefined : children.shift()
    const target = first && word(first)
    for (const child of children) argument(child, command)
    if (!target) return operator.endsWith('-') ? undefined : broken()

    // A file that is open for reading can be opened again for writing, as /dev/stdout.
    if (operator.startsWith('<') && (descriptor ?? '0') !== '0') unfollowed(textOf(node))
    if (operator === '<<<') {
      if (command) command.input = target
    } else if (operator.endsWith('&') && /^(\d+-?|-)$/.test(target.text)) {
      if (!/^[12-]$/.test(target.text)) unfollowed(textOf(node))
    } else if (/^(<|>|>>|>\||&>|&>>|>&)$/.test(operator)) {
      steps.push({
        kind: 'redirect',
        access: operator === '<' ? 'read' : 'write',
        target,
        appends: operator.endsWith('>>'),
      })
    } else unfollowed(textOf(node))
  }

  function hereRedirect(node: Node, command: Command | undefined): void {
    const [operator, delimiter, ...rest] = node.children
    const found = operator && delimiter && hereDocument(source, operator.start, delimiter.end, steps !== line.steps)
    const tail = rest.filter(({ type }) => type !== 'heredoc_body' && type !== 'heredoc_end')
    if (!found || found.end !== node.end) {
      broken()
      return search(node)
    }
    if (gap(tail.at(-1)?.end ?? delimiter.end, found.start).replace(/^[ \t]*/, '') !== '\n') broken()
    if (found.endsEarlyInOldBash) unfollowed(source.slice(operator.start, delimiter.end))
    const input: Word = found.quoted
      ? { text: source.slice(found.start, found.bodyEnd), kind: 'literal' }
      : readWord(scanOf(node), found.start, found.bodyEnd, true)
    if (command) command.input = input
    let joined = false
    for (const child of parts(delimiter, [delimiter, ...tail]).slice(1)) {
      if (child.type === '&&' || child.type === '||') join(child.type)
      else if (joined || child.type === 'pipeline') statement(child)
      else if (child.type.endsWith('_redirect')) redirect(child, command)
      else argument(child, command)
      joined ||= !child.named
    }
  }

  function assignment(node: Node): void {
    const [start, name] = /^([A-Za-z_]\w*)\+?=(?!\()/.exec(textOf(node)) ?? []
    if (start === undefined || name === undefined) return search(node)
    const { text, kind } = readWord(scanOf(node), node.start, node.end)
    const value = start.endsWith('+=') ? undefined : { text: text.slice(start.length), kind }
    steps.push({ kind: 'assignment', name, value })
  }

  function simpleCommand(node: Node, children: Node[]): void {
    const command: Command = { kind: 'command', words: [] }
    for (const child of parts(node, children)) {
      const isFirst = command.words.length === 0
      if (child.type.endsWith('_redirect')) redirect(child, command)
      else if (child.type === 'variable_assignment' && isFirst) assignment(child)
      else if (child.type === 'subshell') search(child)
      else {
        if (isFirst && (KEYWORDS.has(textOf(child)) || /^\w+(\+?=|\[)/.test(textOf(child)))) broken()
        command.words.push(word(child))
      }
    }
    gap(children.at(-1)?.end ?? node.start, node.end)
    steps.push(command)
  }

  function group(node: Node, children = node.children, from = node.start): void {
    let before: Node | undefined
    for (const child of children) {
      const blanks = gap(before?.end ?? from, child.start)
      if (child.type === 'comment') {
        if (before?.named && blanks === '') broken()
      } else if (!child.named) {
        if (!JOINS.has(child.type) || textOf(child) !== child.type) broken()
        // To bash, `{a` and `!a` are words.
        if (/[a-z{!]$/.test(child.type) && /[^\s;&|)<>`]/.test(source.charAt(child.end))) broken()
        join(child.type)
      } else {
        if (before?.named && child.type !== 'do_group' && !child.type.endsWith('_clause')) {
          if (!blanks.includes('\n')) broken()
          join(';')
        }
        statement(child)
      }
      before = child
    }
    gap(before?.end ?? from, node.end)
  }

  function forLoop(node: Node): void {
    const [keyword, name, ...rest] = node.children
    const count = rest.findIndex(({ type }) => type === ';' || type === 'do_group')
    if (keyword?.type !== 'for' || !name || count < 0) return search(node)
    const head = parts(node, [keyword, name, ...rest.slice(0, count)])
    head.slice(3).forEach(word)
    steps.push({ kind: 'assignment', name: textOf(name) })
    group(node, rest.slice(count), head.at(-1)?.end)
  }

  function statement(node: Node): void {
    const { type, children } = node
    const leaves = (parent: Node): Node[] =>
      /^(unary|binary)_expression$/.test(parent.type) ? parent.children.flatMap(leaves) : [parent]
    if (type === 'compound_statement' && children[0]?.type !== '{') search(node)
    else if (GROUPS.has(type)) group(node)
    else if (type === 'subshell') subshell(node)
    else if (type === 'for_statement') forLoop(node)
    else if (type === 'variable_assignment') assignment(node)
    else if (type === 'variable_assignments') parts(node).forEach(assignment)
    else if (type === 'file_redirect') redirect(node, undefined)
    else if (/^(declaration_|unset_)?command$/.test(type)) simpleCommand(node, children)
    else if (type === 'test_command' && children[0]?.type === '[') simpleCommand(node, children.flatMap(leaves))
    else if (type === 'redirected_statement') {
      for (const child of parts(node)) {
        if (child.type.endsWith('_redirect')) redirect(child, lastCommand())
        else statement(child)
      }
    } else search(node)
  }

  group({ ...root, start: 0, end: source.length })
  return line
}
