/** A byte of a file name that is not UTF-8 arrives as a lone surrogate, which would be drawn like any other. */
export const withStrayBytes = (text: string): string =>
  text.replace(/[\udc80-\udcff]/gu, (byte) => `\\x${(byte.charCodeAt(0) & 0xff).toString(16).toUpperCase()}`)

/** Control and direction characters could make a command look like another, so they are spelled out. */
export const visible = (text: string): string =>
  withStrayBytes(text).replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  )

export const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path
