// File names that are not UTF-8. In a path, each stray byte stands as the lone surrogate U+DC00 plus its value,
// which no valid name holds and which JSON keeps.
import { isUtf8 } from 'node:buffer'
import { readdirSync, readlinkSync, realpathSync } from 'node:fs'

const ESCAPE_BASE = 0xdc00
const ESCAPED_BYTE = /([\udc80-\udcff])/u

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return String.fromCharCode(...[...bytes].map((byte) => (byte < 0x80 ? byte : ESCAPE_BASE + byte)))
}

/** The path as `node:fs` must be given it. */
export function nativePath(path: string): string | Buffer {
  if (path.isWellFormed() || process.platform === 'win32') return path
  const parts = path.split(ESCAPED_BYTE)
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  )
}

export function listFolder(folder: string): string[] {
  const names = readdirSync(nativePath(folder))
  // Buffers are slower than strings, so they are asked for only when a name did not decode.
  if (!names.some((name) => name.includes('\ufffd'))) return names
  return readdirSync(nativePath(folder), 'buffer').map(decodeName)
}

/** The system's own spelling of a path that exists. */
export function systemPath(path: string): string {
  const real = realpathSync.native(nativePath(path))
  if (!real.includes('\ufffd')) return real
  const names = realpathSync.native(nativePath(path), 'latin1').split('/')
  return names.map((name) => decodeName(Buffer.from(name, 'latin1'))).join('/')
}

/** Escapes can also spell valid bytes, which must not give one file a second name. */
export function canonicalName(name: string): string {
  const native = nativePath(name)
  return typeof native === 'string' ? native : decodeName(native)
}

export const linkTarget = (path: string): string => decodeName(readlinkSync(nativePath(path), 'buffer'))

/** Maps a path in a packaged app's archive to the folder beside it, where programs lie so that they can be run. */
export const unpacked = (path: string): string => path.replace(/\.asar(?=[\\/])/, '.asar.unpacked')
