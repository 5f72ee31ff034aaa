import { useEffect, useRef } from 'react'
import { t } from '@shared/i18n'
import { editor, languageOf } from './monaco'

const options: editor.IStandaloneDiffEditorConstructionOptions = {
  readOnly: true,
  automaticLayout: true,
  fontSize: 12,
  lineHeight: 20,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 20,
  guides: { indentation: false },
  wordWrap: 'on',
  contextmenu: false,
  glyphMargin: false,
  folding: false,
  minimap: { enabled: false },
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8, useShadows: false },
  scrollBeyondLastLine: false,
  renderLineHighlight: 'none',
  renderOverviewRuler: false,
  overviewRulerLanes: 0,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  // A review must show everything that would be written, a change of indentation included.
  ignoreTrimWhitespace: false,
  hideUnchangedRegions: { enabled: true, contextLineCount: 6 },
}

export default function DiffEditor({ path, before, after }: { path: string; before: string; after: string }) {
  const host = useRef<HTMLDivElement>(null)

  useEffect(() => {
    if (!host.current) return
    const language = languageOf(path)
    const original = editor.createModel(before, language)
    const modified = editor.createModel(after, language)
    const diff = editor.createDiffEditor(host.current, {
      ...options,
      fontFamily: getComputedStyle(host.current).getPropertyValue('--font-code'),
      // A new or removed file has only one side worth the space.
      renderSideBySide: before !== '' && after !== '',
      compactMode: before === '',
      originalAriaLabel: t('ui.review.before', { path }),
      modifiedAriaLabel: t('ui.review.after', { path }),
    })
    const model = diff.createViewModel({ original, modified })
    diff.setModel(model)
    diff.revealFirstDiff()
    return () => {
      diff.setModel(null)
      for (const part of [model, diff, original, modified]) part.dispose()
    }
  }, [path, before, after])

  return <div ref={host} className="diff-editor" data-is-empty={after === ''} data-was-empty={before === ''} />
}
