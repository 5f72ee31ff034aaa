import { useState } from 'react'
import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { From } from '../agents/AgentRow'
import { PaneFrame } from '../shell/PaneFrame'
import { hideReview } from '../state/layout'
import { discardReview } from '../state/reviews'
import { FileList } from './FileList'
import { FileReview } from './FileReview'
import { countFiles, isUntouched, pickFile } from './files'
import { Finish } from './Finish'
import { Keys } from './Keys'
import { Loss } from './Loss'

export function OpenReview({ review }: { review: Review }) {
  const { id, kind, files } = review
  const [selected, setSelected] = useState<string>()
  const file = pickFile(files, selected)

  function step(by: number) {
    const next = file && files[files.indexOf(file) + by]
    if (next) setSelected(next.path)
  }

  function close() {
    hideReview()
    // A look at what has landed leaves nothing to come back to.
    if (kind === 'applied' && isUntouched(review)) discardReview(id)
  }

  return (
    <PaneFrame
      title={t(`review.${kind}.title`)}
      detail={t('review.count', { count: countFiles(files) })}
      closeLabel={t('review.hide')}
      onClose={close}
    >
      <From name={review.from} />
      {kind === 'proposed' && <Loss files={files} />}
      <FileList files={files} kind={kind} selected={file?.path} onSelect={setSelected} />
      {file && <FileReview key={file.path} review={review} file={file} onStep={step} />}
      <Keys kind={kind} />
      <Finish review={review} />
    </PaneFrame>
  )
}
