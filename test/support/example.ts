import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The extension that the manual shows. */
export const EXAMPLE = /```ts\n([^]*?)```/.exec(
  readFileSync(join(import.meta.dirname, '../../docs/extensions.md'), 'utf8'),
)[1]
