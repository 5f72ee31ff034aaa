import { useMemo } from 'react'
import { phrase, t, type Phrase } from '@shared/i18n'
import type { ReviewFile } from '@shared/review'
import type { FileDiff } from '@shared/views'
import { Callout } from '../ui/Callout'
import { formatSize } from '../ui/size'
import { visible } from '../ui/text'

const isAbsolute = (path: string): boolean => /^([a-z]:)?[\\/]/i.test(path)

/** The deepest folder that is, or holds, every one of them. */
function commonFolder(files: FileDiff[]): string {
  return files
    .map(({ path, before }) => path.split(/[\\/]/).slice(0, before.kind === 'folder' ? undefined : -1))
    .reduce((common, parts) => {
      const fork = common.findIndex((part, index) => part !== parts[index])
      return fork < 0 ? common : common.slice(0, fork)
    })
    .join('/')
}

/** A file that becomes a folder or a link loses its bytes too. What is opaque is only ever renamed. */
const goes = ({ before, after }: FileDiff): boolean =>
  (after.kind === 'absent' && before.kind !== 'opaque') || (before.kind === 'file' && after.kind !== 'file')

function describeLoss(files: ReviewFile[], words: 'review' | 'preview'): Phrase | undefined {
  const gone = files.filter((file) => goes(file) && file.choice !== 'rejected')
  const count = gone.reduce((sum, { before, gitData }) => sum + (gitData?.files ?? Number(before.kind !== 'folder')), 0)
  if (gone.length === 0) return undefined

  const common = commonFolder(gone)
  const folder = common
    ? `${visible(common)}/`
    : t(gone.some(({ path }) => isAbsolute(path)) ? 'review.loss.several' : 'review.loss.project')
  if (count === 0) return phrase(`${words}.loss.empty`, { count: gone.length, folder })
  const size = formatSize(
    gone.reduce((sum, { before, gitData }) => sum + (gitData?.size ?? (before.kind === 'file' ? before.size : 0)), 0),
  )
  return phrase(`${words}.loss`, { count, number: count.toLocaleString(), size, folder })
}

/** What accepting a change would remove, if anything. */
export function Loss({ files, isUndo }: { files: ReviewFile[]; isUndo?: boolean }) {
  const text = useMemo(() => describeLoss(files, isUndo ? 'preview' : 'review'), [files, isUndo])
  return text && <Callout level="warning" text={text} />
}
