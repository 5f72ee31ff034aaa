// Node's compile cache is taken before a module runs, so every start still compiles each function that a turn calls,
// which is a fifth of its time. This cache is taken once the module has been used, and holds those functions.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import { Script } from 'node:vm'

/** V8 compares only the length of a source with its cache, so a cached file needs the hash of its content in its name. */
const HASHED_NAME = /-[\w-]{8}\.cjs$/

/** V8 drops compiled code that has long been idle, so a turn that goes on does not wait for its end to save. */
const SAVE_AFTER_MS = 5000

function write(cacheFile, script) {
  const partial = `${cacheFile}.${process.pid}`
  try {
    // V8 does not look for damage in a cache, so it must be whole on the disk before it gets its name.
    writeFileSync(partial, script.createCachedData(), { flush: true })
    renameSync(partial, cacheFile)
  } catch {
    // On a full disk the next start is merely slower.
    rmSync(partial, { force: true })
  }
}

/**
 * From now on, `require` compiles the files of `bundleFolder` with the caches in `cacheFolder`.
 * Gives the function that saves those which were missing or refused, for a process that is about to end.
 */
export function useCodeCache(bundleFolder, cacheFolder) {
  const { extensions } = createRequire(import.meta.url)
  const unsaved = new Map()
  function save() {
    for (const [cacheFile, script] of unsaved) write(cacheFile, script)
    unsaved.clear()
  }
  const timer = setTimeout(save, SAVE_AFTER_MS).unref()

  extensions['.cjs'] = (module, file) => {
    if (dirname(file) !== bundleFolder || !HASHED_NAME.test(file)) return extensions['.js'](module, file)
    const cacheFile = join(cacheFolder, `outrigger-${basename(file)}`)
    const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`
    const script = new Script(source, { filename: file, cachedData })
    if (!cachedData || script.cachedDataRejected) {
      unsaved.set(cacheFile, script)
      timer.refresh()
    }
    script.runInThisContext()(module.exports, createRequire(file), module, file, bundleFolder)
  }

  return save
}
