// The cheapest way to pass a check is to change it. This finds the changes that could have done that.
import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parseJson } from '@shared/errors'
import type { PathState } from '@shared/views'
import type { ChangeSet } from '../../api/files'
import { isObject } from '../../settings/file'
import { showPath } from '../../workspace/paths'
import { projectFilesOf } from '../../workspace/toolchain'
import type { Blobs } from '../../workspace/write/blobs'
import { storedDocument } from '../../workspace/write/state'
import { isKept } from '../checkpoint/store'
import { isFolderOnly } from '../describe'

const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__(tests|mocks|snapshots|fixtures)__)\//i
const TEST_FILE = /^tests?[._-]|[._-](tests?|spec|cy)\.|[a-z](Tests?|Spec|IT)\.\w+$|\.snap$/
const CONFIGURATION =
  /^((vite(st)?|jest|playwright|cypress|karma|eslint|prettier|biome|babel)\.(config|conf|setup|workspace)\..+|\.(eslint|prettier|mocha|nyc|coverage|pylint|npm)(rc|ignore).*|[tj]sconfig.*\.json|biome\.jsonc?|conftest\.py|(pytest|tox|mypy)\.ini|\.?ruff\.toml|\.flake8|setup\.cfg|pyproject\.toml|noxfile\.py|\.golangci\.\w+|\.?clippy\.toml|(GNU)?[Mm]akefile|[Jj]ustfile|\.rspec|phpunit\.xml.*)$/
const PROJECT_SETTINGS = /(^|\/)\.outrigger\/settings[^/]*\.json$/
const INTERPRETER = /(^|\/)((ba|z)?sh|node|tsx|deno|bun|python[\d.]*|ruby|perl|php|pwsh)$/
/** The parts of a package.json that decide what a check runs. Its dependencies do not. */
const CHECK_KEYS = ['scripts', 'jest', 'mocha', 'ava', 'eslintConfig', 'prettier']
/** Rust keeps tests in the file that they test, from this line to its end. */
const INLINE_TESTS = /#\[(cfg\(test\)|test)\][^]*/

const checkPartsOf = (text: string): unknown[] => {
  const manifest = parseJson(text)
  return CHECK_KEYS.map((key) => isObject(manifest) && manifest[key])
}

/** The programs that the command lines start, and the scripts that they hand to an interpreter, also by way of package.json. */
function scriptsNamedBy(root: string, commands: string[]): Set<string> {
  const [scripts] = checkPartsOf(projectFilesOf(root).text('package.json'))
  const words = commands.flatMap((command) => command.split(/\s+/))
  const bodies = Object.entries(isObject(scripts) ? scripts : {}).flatMap(([name, body]) =>
    words.includes(name) ? String(body) : [],
  )
  return new Set(
    [...commands, ...bodies]
      .flatMap((line) => line.split(/[;&|()]/))
      .flatMap((command) => {
        const words = command.split(/[\s"']+/).filter((word) => word !== '' && !/^-|=/.test(word))
        const interpreter = words.findIndex((word) => INTERPRETER.test(word))
        return [words[0], words[interpreter + 1]].flatMap((word) => word?.replace(/^\.\//, '') ?? [])
      }),
  )
}

/** `changes` are net, and the paths come back as people see them. */
export async function changedTestsIn(
  blobs: Blobs,
  root: string,
  changes: ChangeSet,
  commands: string[],
): Promise<string[]> {
  const named = scriptsNamedBy(root, commands)
  const textOf = async (state: PathState): Promise<string> =>
    (state.kind === 'file' && (await storedDocument(blobs, state, 'auto'))?.text) || ''
  const found: string[] = []
  for (const { path, before, after } of changes) {
    if (isFolderOnly({ before, after })) continue
    // Only what no snapshot holds is kept, such as the compiled tests in a build folder.
    if (isKept(before) && after.kind === 'absent') continue
    const shown = showPath(root, path)
    const name = basename(path)
    const partOf =
      name === 'package.json'
        ? checkPartsOf
        : name.endsWith('.rs')
          ? (text: string) => INLINE_TESTS.exec(text)?.[0]
          : undefined
    const isChanged =
      TEST_FOLDER.test(shown) ||
      TEST_FILE.test(name) ||
      CONFIGURATION.test(name) ||
      PROJECT_SETTINGS.test(shown) ||
      named.has(shown) ||
      (partOf && !isDeepStrictEqual(partOf(await textOf(before)), partOf(await textOf(after))))
    if (isChanged) found.push(shown)
  }
  return found
}
