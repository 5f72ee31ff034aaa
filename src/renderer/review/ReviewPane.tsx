import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import type { FileDiff } from '@shared/views'
import { PaneFrame } from '../shell/PaneFrame'
import { showReview, useLayout } from '../state/layout'
import { useOpenReviews, useReviews } from '../state/reviews'
import { Boundary } from '../ui/Boundary'
import { FileBar } from './FileBar'
import { FileChange } from './FileChange'
import { FileList } from './FileList'
import { countFiles } from './files'
import { OpenReview } from './OpenReview'
import { Reminder } from './Reminder'
import { useSelectedFile } from './selection'
import { UndoPreview } from './UndoPreview'

/** An earlier change that is only looked at. */
interface Inspected {
  files: FileDiff[]
  path: string
}

type Change = Review | Inspected

export function useShownChange(): Change | undefined {
  const reviews = useOpenReviews()
  const openId = useReviews((state) => state.openId)
  const inspected = useLayout((state) => state.inspected)
  const hidden = useLayout((state) => state.reviewHidden)
  if (inspected) return inspected
  return hidden ? undefined : (reviews.find(({ id }) => id === openId) ?? reviews.find(({ waits }) => waits))
}

function InspectedChange({ files, path }: Inspected) {
  const { file, select } = useSelectedFile(files, path)
  return (
    <PaneFrame
      title={t('review.title.inspected')}
      detail={t('review.count', { count: countFiles(files) })}
      closeLabel={t('ui.close')}
      onClose={showReview}
    >
      <FileList files={files} selected={file?.path} onSelect={select} />
      {file && <FileBar file={file} />}
      <div className="pane-body">
        <Boundary key={file?.path}>{file && <FileChange file={file} />}</Boundary>
      </div>
    </PaneFrame>
  )
}

export function ReviewPane({ change }: { change: Change }) {
  if (!('id' in change)) return <InspectedChange key={`${change.path}:${JSON.stringify(change.files)}`} {...change} />
  if (change.undo) return <UndoPreview key={change.id} review={change} undo={change.undo} />
  return <OpenReview key={change.id} review={change} />
}

/** One line for each open review that the pane does not show. */
export function ReviewReminder() {
  const shown = useShownChange()
  return useOpenReviews()
    .filter((review) => review !== shown)
    .map((review) => <Reminder key={review.id} review={review} />)
}
