import { t } from '@shared/i18n'
import type { Review } from '@shared/review'
import { From } from '../agents/From'
import { hideReview } from '../state/layout'
import { discardReview } from '../state/reviews'
import { PaneFrame } from '../ui/PaneFrame'
import { Doubtful } from './Doubtful'
import { FileList } from './FileList'
import { FileReview } from './FileReview'
import { countFiles, isUntouched } from './files'
import { Finish } from './Finish'
import { KeyHints } from './KeyHints'
import { useGroupedFiles } from './GroupHeading'
import { Loss } from './Loss'
import { Omissions } from './Omissions'
import { useSelectedFile } from './selection'

export function OpenReview({ review }: { review: Review }) {
  const { id, kind } = review
  const { files, headings } = useGroupedFiles(review)
  const { file, select, step } = useSelectedFile(files)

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
      <Doubtful review={review} />
      <FileList files={files} kind={kind} headings={headings} selected={file?.path} onSelect={select} />
      <Omissions review={review} />
      {file && <FileReview key={file.path} review={review} file={file} onStep={step} />}
      <KeyHints kind={kind} />
      <Finish review={review} />
    </PaneFrame>
  )
}
