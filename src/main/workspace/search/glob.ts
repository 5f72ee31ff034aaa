// From the model's glob to ripgrep's arguments.
import { homedir } from 'node:os'
import { sep } from 'node:path'
import { realPath, showPath } from '../paths'

/** Whether any file matches these arguments. */
type Exists = (args: string[]) => Promise<boolean>

/** The part of a name around brackets. It stops at what can set alternatives apart. */
const BRACKETED = /[^/{},]*\[[^/{},]*\][^/{},]*/g

const withSlashes = (path: string): string => path.split(sep).join('/')

/** Web frameworks name routes `[id]` and `[...slug]`. Brackets are a character class only where no name has them. */
async function escapeNames(pattern: string, exists: Exists): Promise<string> {
  const names = new Map<string, string>()
  for (const part of new Set(pattern.match(BRACKETED))) {
    if (part.includes('\\')) continue
    const escaped = part.replace(/[[\]]/g, '[$&]')
    const anywhere = `*${escaped}*`.replace(/\*+/g, '*')
    if (await exists([`--glob=${anywhere}`, `--glob=**/${anywhere}/**`])) names.set(part, escaped)
  }
  return pattern.replace(BRACKETED, (part) => names.get(part) ?? part)
}

/** The model may spell a glob from the home, the project's root or the searched folder, and a name in either Unicode form. */
export async function globArgs(glob: string, root: string, folder: string, exists: Exists): Promise<string[]> {
  const [, negation = '', given = ''] = /^(!?)(.*)$/s.exec(glob) ?? []
  const pattern = given.replace(/^~(?=\/)/, () => withSlashes(realPath(root, homedir())))
  const absolute = `${withSlashes(folder)}/`
  const prefix = [absolute, `${showPath(root, folder)}/`, './'].find((start) => pattern.startsWith(start))
  const anchored = (prefix ? `/${pattern.slice(prefix.length)}` : pattern).replace(/\/$/, '/**')
  const spellings = [anchored]
  // The folder may hold another of its own name. Brackets in the prefix are that name, and no class.
  if (prefix && prefix !== './' && prefix !== absolute)
    spellings.push(prefix.replace(/[[\]]/g, '\\$&') + pattern.slice(prefix.length))
  const forms = new Set(spellings.flatMap((text) => [text, text.normalize('NFC'), text.normalize('NFD')]))
  return Promise.all([...forms].map(async (text) => `--glob=${negation}${await escapeNames(text, exists)}`))
}
