// Monaco with its diff editor and syntax colours. A grammar loads when a file needs it; no language service does.
import EditorWorker from 'monaco-editor/editor/editor.worker?worker'
import { darkQuery } from '../state/layout'
import { baseName, pageLanguage } from '../ui/format'

export type { editor as Editor } from 'monaco-editor/editor'

if (pageLanguage === 'zh-CN') await import('monaco-editor/nls/lang/zh-cn')

// Each part is loaded and evaluated in a task of its own, because all at once would freeze the window.
await import('monaco-editor/features/codicon/register')
await import('monaco-editor/features/wordOperations/register')
await import('monaco-editor/features/clipboard/register')
await import('monaco-editor/features/find/register')
await import('monaco-editor/features/unicodeHighlighter/register')
await import('monaco-editor/features/diffEditor/register')
const { editor, languages } = await import('monaco-editor/editor')
await import('monaco-editor/languages/definitions/register.all')
// The first theme starts Monaco's services.
await scheduler.yield()

self.MonacoEnvironment = { getWorker: () => new EditorWorker() }

// Monaco takes literal colours only. The backgrounds are --surface of tokens.css.
const palettes = {
  light: { base: 'vs', surface: '#ffffff', fill: '#f6f7f8', muted: '#5b626c', added: '#2da44e', removed: '#e5484d' },
  dark: {
    base: 'vs-dark',
    surface: '#17181b',
    fill: '#1f2125',
    muted: '#9ba1ab',
    added: '#3fb950',
    removed: '#f85149',
  },
} as const

for (const [name, { base, surface, fill, muted, added, removed }] of Object.entries(palettes)) {
  editor.defineTheme(name, {
    base,
    inherit: true,
    rules: [],
    colors: {
      'editor.background': surface,
      'editorLineNumber.foreground': muted,
      'diffEditor.unchangedRegionBackground': fill,
      'diffEditor.unchangedRegionShadow': '#00000000',
      'diffEditor.unchangedRegionForeground': muted,
      'diffEditor.insertedLineBackground': `${added}1c`,
      'diffEditor.insertedTextBackground': `${added}28`,
      'diffEditor.removedLineBackground': `${removed}1c`,
      'diffEditor.removedTextBackground': `${removed}28`,
    },
  })
}

const applyTheme = () => editor.setTheme(darkQuery.matches ? 'dark' : 'light')
darkQuery.addEventListener('change', applyTheme)
applyTheme()

export function languageOf(path: string): string | undefined {
  const name = baseName(path)
  // JSON's own grammar comes with a language service; JavaScript's colours it well enough.
  if (/\.jsonc?$/.test(name)) return 'javascript'
  return languages
    .getLanguages()
    .find(({ filenames, extensions }) => filenames?.includes(name) || extensions?.some((end) => name.endsWith(end)))?.id
}

export { editor }
