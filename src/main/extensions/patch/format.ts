// The `*** Begin Patch` format.
import { ToolError, type PatchHunk } from '../../api'

interface Chunk {
  /** The hunk's lines that start with `@@`. */
  headers: string[]
  lines: PatchHunk['lines']
  endsFile: boolean
}

export type Operation =
  | { kind: 'add'; path: string; content: string }
  | { kind: 'delete'; path: string }
  | { kind: 'update'; path: string; moveTo?: string; chunks: Chunk[] }

const HEADER = /^\*\*\* (Add|Delete|Update) File: *(\S.*?)\s*$/
const MOVE = /^\*\*\* Move to: *(\S.*?)\s*$/

/** Never fails, so that a call can be judged before it is parsed. */
export const pathsIn = (patch: string): { path: string; action: string }[] =>
  patch.split(/\r?\n/).flatMap((line) => {
    const [, action = 'Add', path = MOVE.exec(line)?.[1]] = HEADER.exec(line) ?? []
    return path === undefined ? [] : { path, action }
  })

const malformed = (path: string, line: string, expected: string): ToolError =>
  new ToolError(`In the part for ${path}, ${JSON.stringify(line.slice(0, 80))} must ${expected}`, {
    advice: 'Nothing was changed. Correct the patch.',
  })

function chunksOf(path: string, body: string[]): Chunk[] {
  const chunks: Chunk[] = []
  for (const line of body) {
    let chunk = chunks.at(-1)
    if (line === '' && (!chunk || chunk.endsFile)) continue
    if (!chunk || (line.startsWith('@@') && chunk.lines.length > 0))
      chunks.push((chunk = { headers: [], lines: [], endsFile: false }))
    // An empty line is context that lost its space.
    const sign = line[0] ?? ' '
    if (line.startsWith('@@')) chunk.headers.push(line)
    else if (line.trim() === '*** End of File') chunk.endsFile = true
    else if (sign === ' ' || sign === '-' || sign === '+') chunk.lines.push({ sign, text: line.slice(1) })
    else if (sign !== '\\') throw malformed(path, line, 'start with a space, "-", "+" or "@@"')
  }
  return chunks.filter(({ lines }) => lines.length > 0)
}

function operationOf([header = '', ...rest]: string[]): Operation {
  const [, action, path = ''] = HEADER.exec(header) ?? []
  const body = rest.slice(0, rest.findLastIndex((line) => line !== '') + 1)
  if (action === 'Delete') {
    const stray = body.find((line) => !/^(-|$)/.test(line))
    if (stray !== undefined) throw malformed(path, stray, 'go, since a deletion has no lines')
    return { kind: 'delete', path }
  }
  if (action === 'Add') {
    const stray = body.find((line) => !/^(\+|$)/.test(line))
    if (stray !== undefined) throw malformed(path, stray, 'start with "+"')
    return { kind: 'add', path, content: body.map((line) => `${line.slice(1)}\n`).join('') }
  }
  const moveTo = MOVE.exec(body[0] ?? '')?.[1]
  const chunks = chunksOf(path, moveTo === undefined ? body : body.slice(1))
  if (moveTo === undefined && chunks.length === 0) throw malformed(path, header, 'be followed by a hunk or a move')
  return { kind: 'update', path, moveTo, chunks }
}

export function parse(patch: string): Operation[] {
  const all = patch.split(/\r?\n/)
  // A fence or a here-document around it is passed over.
  const begin = all.findIndex((line) => line.trim() === '*** Begin Patch')
  const end = all.findLastIndex((line) => line.trim() === '*** End Patch')
  if (begin < 0 || end < begin)
    throw new ToolError('A patch starts with "*** Begin Patch" and ends with "*** End Patch"', {
      advice: 'Nothing was changed. Send it whole.',
    })
  const lines = all.slice(begin + 1, end).filter((line) => !/^\*\*\* (Begin|End) Patch\s*$/.test(line))
  const starts = lines.flatMap((line, index) => (HEADER.test(line) ? index : []))
  if (starts.length === 0 || lines.slice(0, starts[0]).some((line) => line.trim()))
    throw new ToolError('Each part of a patch starts with "*** Add File:", "*** Update File:" or "*** Delete File:"', {
      advice: 'Correct it.',
    })
  return starts.map((start, index) => operationOf(lines.slice(start, starts[index + 1])))
}
