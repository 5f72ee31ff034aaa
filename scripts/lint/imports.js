import { dirname, join, resolve } from 'node:path'

export const src = resolve(import.meta.dirname, '../../src')

/** The path that an import of our own code names, perhaps without its extension. Undefined for a package. */
export function ownTarget(importer, specifier) {
  if (specifier.startsWith('@shared/')) return join(src, specifier.slice(1))
  return specifier.startsWith('.') ? resolve(dirname(importer), specifier) : undefined
}
