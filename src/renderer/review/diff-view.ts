// One Monaco diff editor with its two models.
import { t } from '@shared/i18n'
import type { ReviewHunk } from '@shared/review'
import { editor, languageOf, type Editor } from './monaco'

export interface Sides {
  original: string
  modified: string
  hunks?: ReviewHunk[]
}

const options: Editor.IStandaloneDiffEditorConstructionOptions & { 'bracketPairColorization.enabled': boolean } = {
  automaticLayout: true,
  // Until the view is ready, nothing would hear of an edit.
  readOnly: true,
  fontSize: 12,
  lineHeight: 20,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 20,
  guides: { indentation: false },
  // Colouring or matching brackets parses the whole file in one go. Only the dotted key reaches the models.
  matchBrackets: 'never',
  'bracketPairColorization.enabled': false,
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
  // The user's choice holds at any width.
  useInlineViewWhenSpaceIsLimited: false,
  selectOnLineNumbers: false,
  // Nothing is written that the user did not type.
  autoClosingBrackets: 'never',
  autoClosingQuotes: 'never',
}

/** Monaco builds every fold at once, which beyond this many would freeze the window. */
const MOST_FOLDS = 60
/** Likewise, it measures every line to wrap any. */
const MOST_WRAPPED_LINES = 2000
/** Even with folds off, Monaco tracks every stretch that is long enough for one. */
const noFolds = { enabled: false, minimumLineCount: 1e9 }

/**
 * Entries from before a save count in offsets of the old text, so replaying one would damage other lines. Monaco's only
 * public way to drop them is `setValue`, which also opens every fold.
 */
function clearUndoStack(model: Editor.ITextModel): void {
  const internals = model as unknown as { _commandManager: { clear: () => void } }
  internals._commandManager.clear()
}

/**
 * Replaces only the stretch that differs, which leaves the cursor, the folds and the scroll position alone. The edit
 * stays off the undo stack, where Ctrl+Z would take back what the user saved.
 */
function update(model: Editor.ITextModel, text: string): void {
  const old = model.getValue()
  if (old === text) return
  const shorter = Math.min(old.length, text.length)
  let start = 0
  while (start < shorter && old[start] === text[start]) start++
  let tail = 0
  while (tail < shorter - start && old.at(-1 - tail) === text.at(-1 - tail)) tail++
  // Whole lines, so that no character is cut in two.
  start = start === 0 ? 0 : old.lastIndexOf('\n', start - 1) + 1
  while (tail > 0 && old[old.length - tail] !== '\n') tail--
  const from = model.getPositionAt(start)
  const to = model.getPositionAt(old.length - tail)
  const range = {
    startLineNumber: from.lineNumber,
    startColumn: from.column,
    endLineNumber: to.lineNumber,
    endColumn: to.column,
  }
  model.applyEdits([{ range, text: text.slice(start, text.length - tail) }])
  clearUndoStack(model)
}

function dimRejected(hunks: ReviewHunk[]): Editor.IModelDeltaDecoration[] {
  return hunks
    .filter(({ choice, modified: [start, end] }) => choice === 'rejected' && end > start)
    .map(({ modified: [start, end] }) => ({
      range: { startLineNumber: start + 1, startColumn: 1, endLineNumber: end, endColumn: Number.MAX_SAFE_INTEGER },
      options: { inlineClassName: 'rejected-text' },
    }))
}

interface Setup {
  path: string
  sides: Sides
  renderSideBySide: boolean
  onEdit: (text: string) => void
  onLineClick: (line: number) => void
}

export type DiffView = Awaited<ReturnType<typeof createDiffView>>

/** Takes a task for each step, as together they would freeze the window. `signal` ends the view, ready or not. */
export async function createDiffView(host: HTMLElement, setup: Setup, signal: AbortSignal) {
  const { path, sides, renderSideBySide, onEdit, onLineClick } = setup
  const parts: { dispose: () => void }[] = []
  signal.addEventListener('abort', () => {
    const scrollbars = host.querySelectorAll('.scrollbar')
    for (const part of parts) part.dispose()
    // Chromium's style engine can hold on to a removed scrollbar, and through it to every line of its editor.
    for (const scrollbar of scrollbars) scrollbar.remove()
  })
  const step = <T>(work: () => T): Promise<T> => scheduler.postTask(work, { signal })
  function own<T extends (typeof parts)[number]>(part: T): T {
    parts.unshift(part)
    return part
  }

  const original = await step(() => own(editor.createModel(sides.original, languageOf(path))))
  const modified = await step(() => own(editor.createModel(sides.modified, languageOf(path))))
  const diff = await step(() =>
    own(
      editor.createDiffEditor(host, {
        ...options,
        renderSideBySide,
        fontFamily: getComputedStyle(host).getPropertyValue('--font-code'),
        hideUnchangedRegions:
          (sides.hunks?.length ?? 0) > MOST_FOLDS ? noFolds : { enabled: true, contextLineCount: 4 },
        wordWrap: Math.max(original.getLineCount(), modified.getLineCount()) > MOST_WRAPPED_LINES ? 'off' : 'on',
        compactMode: sides.original === '',
        originalAriaLabel: t('review.before', { path }),
        modifiedAriaLabel: t('review.after', { path }),
      }),
    ),
  )
  const code = diff.getModifiedEditor()
  // Attaching a model visits each of its lines, and `diff.setModel` would do both at once.
  await step(() => diff.getOriginalEditor().setModel(original))
  await step(() => code.setModel(modified))
  await step(() => {
    diff.setModel(own(diff.createViewModel({ original, modified })))
    own({ dispose: () => diff.setModel(null) })
    // The diff arrives later, and revealing it moves the cursor, which by then may be the user's.
    const first = own(
      diff.onDidUpdateDiff(() => {
        if (!diff.getLineChanges()) return
        first.dispose()
        if (!code.hasTextFocus()) diff.revealFirstDiff()
      }),
    )
  })
  const rejected = code.createDecorationsCollection()

  let isUpdating = false
  modified.onDidChangeContent(() => isUpdating || onEdit(modified.getValue()))
  code.onMouseUp(({ target }) => {
    if (target.type === editor.MouseTargetType.GUTTER_LINE_NUMBERS) onLineClick(target.position.lineNumber)
  })

  return {
    code,
    configure: (renderSideBySide: boolean, readOnly: boolean) => diff.updateOptions({ renderSideBySide, readOnly }),
    show(next: Sides) {
      isUpdating = true
      update(original, next.original)
      update(modified, next.modified)
      isUpdating = false
      rejected.set(dimRejected(next.hunks ?? []))
    },
  }
}
