import { basename, resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig, type UserConfig } from 'electron-vite'
import type { Plugin, Rolldown } from 'vite'

const here = (path: string) => resolve(import.meta.dirname, path)
const alias = { '@shared': here('src/shared') }

/** The module and all that import it, directly or not, without `import()`. */
function importersOf(id: string, graph: Rolldown.ChunkingContext): Set<string> {
  const importers = new Set([id])
  for (const one of importers) for (const importer of graph.getModuleInfo(one)?.importers ?? []) importers.add(importer)
  return importers
}

const BEFORE_CORE = ['cli/index.ts', 'desktop/index.ts', 'desktop/main-window.ts']

/** Node takes its time over each file, so the core is one, but for what help and the first window need without it. */
function coreChunkOf(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  const importers = [...importersOf(id, graph)]
  const isLoadedBy = (file: string) => importers.some((one) => one.endsWith(`/src/main/${file}`))
  return isLoadedBy('app/index.ts') && !BEFORE_CORE.some(isLoadedBy) ? 'core' : undefined
}

/**
 * `bin/code-cache.js` can keep the compiled code of CommonJS only, and such code cannot use `import()`.
 * Threads and child processes are builds of their own, each with one input, and stay ES modules.
 */
const commonJs: Plugin = {
  name: 'common-js',
  apply: ({ build }) => typeof build?.rolldownOptions?.input === 'object',
  outputOptions: (output) => ({
    ...output,
    format: 'cjs',
    strict: true,
    dynamicImportInCjs: false,
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
  }),
}

// `dependencies` stay in node_modules, but for zod, which is one only for the types of `outrigger/api`; everything else is bundled.
const main: UserConfig['main'] = {
  resolve: { alias },
  plugins: [commonJs],
  build: {
    // The command line runs on Node 22 as well as inside Electron.
    target: 'node22',
    externalizeDeps: { include: ['node-llama-cpp'], exclude: ['zod'] },
    rolldownOptions: {
      input: {
        index: here('src/main/desktop/index.ts'),
        cli: here('src/main/cli/index.ts'),
        api: here('src/main/api/package.ts'),
      },
      preserveEntrySignatures: 'allow-extension',
      output: {
        format: 'es',
        // One flat folder, so that `import.meta.dirname` is the same in every module.
        chunkFileNames: '[name]-[hash].js',
        // V8 keeps each file's text, and one character beyond Latin-1 doubles its size.
        charset: 'ascii',
        comments: { legal: true, jsdoc: false, annotation: false },
        codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: coreChunkOf, debugName: 'core' }] },
      },
    },
  },
}

// A sandboxed preload must be CommonJS and can load no package.
const preload: UserConfig['preload'] = {
  resolve: { alias },
  build: {
    externalizeDeps: false,
    rolldownOptions: { input: here('src/preload/index.ts'), output: { format: 'cjs', entryFileNames: 'index.cjs' } },
  },
}

const pages = [here('src/renderer/index.html'), here('src/renderer/memory.html')]

function startChunkOf(id: string, graph: Rolldown.ChunkingContext): string | undefined {
  const names = [...importersOf(id, graph)]
    .filter((one) => one.endsWith('.html'))
    .map((page) => basename(page, '.html'))
  return names.length > 1 ? 'common' : names[0]
}

const renderer: UserConfig['renderer'] = {
  resolve: { alias },
  plugins: [react()],
  worker: { format: 'es' },
  build: {
    // The oldest Electron that we run on is 41.
    target: 'chrome146',
    minify: true,
    // Monaco is large, and is read from disk on first use.
    chunkSizeWarningLimit: 8000,
    rolldownOptions: {
      input: pages,
      // Each file costs a trip through the main process, so a page starts with two: its own, and what both share.
      output: {
        codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: startChunkOf, debugName: 'start' }] },
      },
    },
  },
}

export default defineConfig(({ mode }) => (mode === 'main-only' ? { main } : { main, preload, renderer }))
