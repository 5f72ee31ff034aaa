/** A packaged app's programs lie beside its archive. */
export const unpacked = (path: string): string => path.replace(/\.asar(?=[\\/])/, '.asar.unpacked')
