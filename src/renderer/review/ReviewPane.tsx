import { useState } from 'react'
import { phrase, t, type Phrase } from '@shared/i18n'
import type { FileDiff } from '@shared/views'
import { Decision } from '../approvals/Decision'
import { PaneFrame } from '../shell/PaneFrame'
import { useQuestion } from '../state/app'
import { hideReview, showReview, useLayout } from '../state/layout'
import { Boundary } from '../ui/Boundary'
import { Button } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { FileChange } from './FileChange'
import { FileList } from './FileList'
import { Loss } from './Loss'

/** A change that waits for a decision, or, without a question, one that is only looked at. */
interface Change {
  files: FileDiff[]
  path?: string
  questionId?: string
  reasons?: Phrase[]
}

/** Folders count only in a change of nothing else. */
export const countFiles = (files: FileDiff[]): number =>
  files.filter(({ before, after }) => before.kind !== 'folder' && after.kind !== 'folder').length || files.length

export function useShownChange(): Change | undefined {
  const pending = useQuestion()
  const inspected = useLayout((state) => state.inspected)
  const hidden = useLayout((state) => state.reviewHidden)
  if (inspected) return inspected
  if (hidden || pending?.question.kind !== 'review') return undefined
  return { files: pending.question.files, reasons: pending.question.reasons, questionId: pending.id }
}

export function ReviewPane({ change: { files, path, questionId, reasons = [] } }: { change: Change }) {
  const [selected, setSelected] = useState(path)
  // New folders come before the files in them, and have nothing to show.
  const file =
    files.find((other) => other.path === selected) ??
    files.find(({ before, after }) => before.kind === 'file' || after.kind === 'file') ??
    files[0]
  const title = t(questionId ? 'ui.review' : 'ui.changes')
  return (
    <PaneFrame
      title={title}
      detail={t('ui.review.count', { count: countFiles(files) })}
      closeLabel={t(questionId ? 'ui.review.hide' : 'ui.close')}
      onClose={questionId ? hideReview : showReview}
    >
      {questionId && <Loss files={files} />}
      <FileList files={files} selected={file?.path} onSelect={setSelected} />
      <div className="pane-body">
        <Boundary>{file && <FileChange key={file.path} file={file} />}</Boundary>
      </div>
      {questionId && (
        <Decision questionId={questionId} reasons={reasons} yes={t('ui.acceptAll')} no={t('ui.rejectAll')} />
      )}
    </PaneFrame>
  )
}

export const ReviewReminder = ({ count }: { count: number }) => (
  <Callout level="warning" text={phrase('ui.review.waiting', { count })}>
    <Button onClick={showReview}>{t('ui.review.show')}</Button>
  </Callout>
)
