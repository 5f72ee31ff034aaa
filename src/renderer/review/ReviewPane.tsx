import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { showReview, type Inspected } from '../state/layout'
import { Boundary } from '../ui/Boundary'
import { PaneFrame } from '../ui/PaneFrame'
import { FileBar } from './FileBar'
import { FileChange } from './FileChange'
import { FileList } from './FileList'
import { countFiles } from './files'
import { OpenReview } from './OpenReview'
import { useSelectedFile } from './selection'
import { UndoPreview } from './UndoPreview'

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

export function ReviewPane({ change }: { change: Review | Inspected }) {
  if (!('id' in change)) return <InspectedChange key={`${change.path}:${JSON.stringify(change.files)}`} {...change} />
  if (change.undo) return <UndoPreview key={change.id} review={change} undo={change.undo} />
  return <OpenReview key={change.id} review={change} />
}
