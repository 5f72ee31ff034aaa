/** Writes text so that a regex matches it as it is, in JavaScript, ripgrep and PCRE alike. `RegExp.escape` is for JavaScript alone. */
export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
