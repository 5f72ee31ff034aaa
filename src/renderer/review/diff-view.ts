// One Monaco diff editor with its two models.
import pLimit from 'p-limit'
import { t } from '@shared/i18n'
import type { ReviewHunk, Span } from '@shared/review'
import type { Spans } from './hunk-start'
import { editor, languageOf, type Editor } from './monaco'

export interface Sides {
  original: string
  modified: string
  hunks?: ReviewHunk[]
}

const options: Editor.IStandaloneDiffEditorConstructionOptions & { 'bracketPairColorization.enabled': boolean } = {
  // Until the view is ready, nothing would hear of an edit.
  readOnly: true,
  fontSize: 12,
  lineHeight: 20,
  lineDecorationsWidth: 18,
  guides: { indentation: false },
  // Colouring or matching brackets parses the whole file in one go. Only the dotted key reaches the models.
  matchBrackets: 'never',
  'bracketPairColorization.enabled': false,
  // Look-alike characters are marked, apart from the apostrophe and the dash of ordinary prose.
  unicodeHighlight: { allowedCharacters: { '’': true, '–': true } },
  // The inline view does not indent the rest of a removed line, so an indented one would look like a change.
  wrappingIndent: 'none',
  contextmenu: false,
  glyphMargin: false,
  folding: false,
  minimap: { enabled: false },
  // The list of files scrolls, and the editor follows it.
  scrollbar: {
    vertical: 'hidden',
    verticalScrollbarSize: 0,
    horizontalScrollbarSize: 8,
    handleMouseWheel: false,
    useShadows: false,
  },
  find: { addExtraSpaceOnTop: false },
  // Tab would stop in every file, and could not leave one that can be edited. The review has a key to enter it.
  tabIndex: -1,
  enableSplitViewResizing: false,
  scrollBeyondLastLine: false,
  renderLineHighlight: 'none',
  renderOverviewRuler: false,
  overviewRulerLanes: 0,
  renderGutterMenu: false,
  renderMarginRevertIcon: false,
  // A review must show everything that would be written, a change of indentation included.
  ignoreTrimWhitespace: false,
  // The list decides the layout, for all its files alike.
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

/** The diff editor clears the label of each side whenever it sets their options, which it also does by itself. */
function keepLabel(side: Editor.ICodeEditor, ariaLabel: string): void {
  function restore(): void {
    if (side.getOption(editor.EditorOption.ariaLabel) !== ariaLabel) side.updateOptions({ ariaLabel })
  }
  side.onDidChangeConfiguration(restore)
  restore()
}

interface Setup {
  path: string
  sides: Sides
  renderSideBySide: boolean
  /** Which unchanged regions were open when the file was last in sight. */
  folds: Map<string, unknown>
  onEdit: (text: string) => void
  onLineClick: (line: number) => void
}

export type DiffView = Awaited<ReturnType<typeof buildView>>

/** One editor is built at a time, so that the first file shows without waiting for those below it. */
const building = pLimit(1)

/** Resolves once the diff is known, and with it the height. `signal` ends the view, ready or not. */
export async function createDiffView(host: HTMLElement, setup: Setup, signal: AbortSignal): Promise<DiffView> {
  const view = await building(() => buildView(host, setup, signal))
  await view.compared
  return view
}

/** Takes a task for each step, as together they would freeze the window. */
async function buildView(host: HTMLElement, setup: Setup, signal: AbortSignal) {
  const { path, sides, renderSideBySide, folds, onEdit, onLineClick } = setup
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
  const lineCount = Math.max(original.getLineCount(), modified.getLineCount())
  const canFold = (sides.hunks?.length ?? 0) <= MOST_FOLDS
  let hasFolds = canFold
  const diff = await step(() =>
    own(
      editor.createDiffEditor(host, {
        ...options,
        dimension: { width: host.clientWidth, height: 0 },
        renderSideBySide,
        fontFamily: getComputedStyle(host).getPropertyValue('--font-code'),
        // The inline view sets two columns of numbers edge to edge, so each needs a digit to spare.
        lineNumbersMinChars: Math.max(3, String(lineCount).length) + 1,
        hideUnchangedRegions: canFold ? { enabled: true, contextLineCount: 3 } : noFolds,
        wordWrap: lineCount > MOST_WRAPPED_LINES ? 'off' : 'on',
        splitViewDefaultRatio: sides.modified === '' ? 0.9 : 0.5,
        compactMode: sides.original === '',
      }),
    ),
  )
  const code = diff.getModifiedEditor()
  keepLabel(diff.getOriginalEditor(), t('review.before', { path }))
  keepLabel(code, t('review.after', { path }))
  const { promise: compared, resolve } = Promise.withResolvers<void>()
  function onCompared(firstLine: number): void {
    code.setPosition({ lineNumber: Math.max(1, firstLine), column: 1 })
    const state = diff.saveViewState()
    if (state && folds.has(path)) diff.restoreViewState({ ...state, modelState: folds.get(path) })
    own({ dispose: () => folds.set(path, diff.saveViewState()?.modelState) })
    resolve()
  }
  // Attaching a model visits each of its lines, and `diff.setModel` would do both at once.
  await step(() => diff.getOriginalEditor().setModel(original))
  await step(() => code.setModel(modified))
  await step(() => {
    diff.setModel(own(diff.createViewModel({ original, modified })))
    own({ dispose: () => diff.setModel(null) })
    const first = own(
      diff.onDidUpdateDiff(() => {
        const changes = diff.getLineChanges()
        if (!changes) return
        first.dispose()
        // Monaco folds the unchanged regions after it has told of the diff.
        step(() => onCompared(changes[0]?.modifiedStartLineNumber ?? 1)).catch(() => {})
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
    diff,
    code,
    compared,
    /** The changes as Monaco has found them. It gives an empty span as the line before it and 0. */
    drawnChanges(): Spans[] {
      const span = (first: number, last: number): Span => (last === 0 ? [first, first] : [first - 1, last])
      return (diff.getLineChanges() ?? []).map((change) => ({
        original: span(change.originalStartLineNumber, change.originalEndLineNumber),
        modified: span(change.modifiedStartLineNumber, change.modifiedEndLineNumber),
      }))
    },
    configure(renderSideBySide: boolean, readOnly: boolean) {
      diff.updateOptions({ renderSideBySide, readOnly })
      // Monaco leaves the left-hand side unwrapped once that has been inline.
      if (renderSideBySide) diff.getOriginalEditor().updateOptions({ wordWrapOverride2: 'inherit' })
    },
    toggleUnchanged() {
      hasFolds = canFold && !hasFolds
      diff.updateOptions({ hideUnchangedRegions: { enabled: hasFolds } })
    },
    show(next: Sides) {
      isUpdating = true
      update(original, next.original)
      update(modified, next.modified)
      isUpdating = false
      rejected.set(dimRejected(next.hunks ?? []))
    },
  }
}
