import './terminal.css'
import { escapeInvisible } from '../ui/format'

const PIECE =
  /(?<string>"(?:\\.|[^"\\])*"?|'[^']*'?)|(?<variable>\$\{?\w+\}?)|(?<operator>\$\(|\d*>&\d|[|&;<>()\n]+)|[^\s"'$|&;<>()]+|[^]/g

function piecesOf(command: string): { text: string; kind?: string }[] {
  let expectsProgram = true
  return [...escapeInvisible(command).matchAll(PIECE)].map(({ 0: text, groups = {} }) => {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined)
    if (kind === 'operator') expectsProgram = !/[<>)]/.test(text)
    if (kind || text.trim() === '') return { text, kind }
    if (!expectsProgram || text.includes('=')) return { text, kind: text.startsWith('-') ? 'flag' : undefined }
    expectsProgram = false
    return { text, kind: 'program' }
  })
}

/** Colours are a reading aid only: what may run is decided by a real parser. */
export const CommandText = ({ command }: { command: string }) => (
  <code className="command">
    {piecesOf(command).map(({ text, kind }, index) =>
      kind ? (
        <span key={index} className={kind}>
          {text}
        </span>
      ) : (
        text
      ),
    )}
  </code>
)
