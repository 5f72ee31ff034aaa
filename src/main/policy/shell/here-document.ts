// Where bash ends a here-document, to check the grammar against.

export interface HereDocument {
  quoted: boolean
  start: number
  bodyEnd: number
  /** After the closing delimiter. */
  end: number
  /** Bash 3.2, which macOS ships, ends `$(` at a stray `)` even inside a here-document. */
  endsEarlyInOldBash: boolean
}

/** `from` and `to` enclose the operator and its delimiter. Undefined for all but the plain forms. */
export function hereDocument(source: string, from: number, to: number, nested: boolean): HereDocument | undefined {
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
