// What a read-only command opens, and how its arguments are split by a list of the flags that are known to be harmless.
import type { GitReading } from './line'

export interface Reading {
  paths: string[]
  /** It prints from files below its paths. With these arguments, ripgrep lists them. */
  below?: string[]
  /** What is read on the way: files of patterns, and the folders that the shell lists for a glob. */
  touched?: string[]
  git?: GitReading & { folder: string }
}

export interface Arguments {
  flags: { name: string; value?: string }[]
  /** Those after `--` too. */
  operands: string[]
  /** How many of the operands stand before `--`. */
  leading: number
}

/**
 * `listed` is separated by spaces. `-n=` takes a value, `--color?` may have one attached, `-abc` lists three flags,
 * and `-#` is a count such as `-5`. Undefined when a flag is not listed.
 */
export function splitArguments(args: string[], listed: string): Arguments | undefined {
  const kinds = new Map<string, string>()
  for (const entry of listed.split(' ')) {
    const [, name = '', kind = ''] = /^(.*?)([=?]?)$/.exec(entry) ?? []
    for (const flag of name.startsWith('--') ? [name] : [...name.slice(1)].map((letter) => `-${letter}`))
      kinds.set(flag, kind)
  }
  const flags: Arguments['flags'] = []
  const operands: string[] = []
  const rest: string[] = [...args]
  for (let text = rest.shift(); text !== undefined; text = rest.shift()) {
    if (text === '--') return { flags, operands: [...operands, ...rest], leading: operands.length }
    if (!/^-./s.test(text)) operands.push(text)
    else if (/^-\d+$/.test(text) && kinds.has('-#')) flags.push({ name: text })
    else {
      const isLong = text.startsWith('--')
      const name = isLong ? text.replace(/=.*/s, '') : text.slice(0, 2)
      const attached = text === name ? undefined : text.slice(name.length + Number(isLong))
      const kind = kinds.get(name)
      if (kind === undefined || (kind === '' && attached !== undefined && (isLong || attached.startsWith('-'))))
        return undefined
      if (kind === '' && attached !== undefined) rest.unshift(`-${attached}`)
      flags.push({ name, value: kind === '' ? undefined : (attached ?? (kind === '=' ? rest.shift() : undefined)) })
    }
  }
  return { flags, operands, leading: operands.length }
}

export const hasFlag = ({ flags }: Arguments, names: string): boolean =>
  flags.some(({ name }) => names.split(' ').includes(name))

/** The long flags that grep and git grep share. */
export const GREP_WORDS =
  '--line-number --ignore-case --extended-regexp --basic-regexp --perl-regexp --fixed-strings --word-regexp --invert-match --files-with-matches --files-without-match --count --only-matching --quiet --text --null --max-count= --color?'
