/** Control and direction characters could make a command look like another, so they are spelled out. */
export const visible = (text: string): string =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`)

export const baseName = (path: string): string => path.split(/[\\/]/).at(-1) ?? path
