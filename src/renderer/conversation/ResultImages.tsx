import { t } from '@shared/i18n'
import type { FileDiff } from '@shared/views'
import { hasSameBytes } from '../review/files'
import { useStoredImage } from '../review/stored-image'
import { inspect } from '../state/layout'

const IMAGE_NAME = /\.(png|jpe?g|webp|avif|gif|tiff?)$/i
/** The opened result lists them all. */
const MAX_SHOWN = 6

function Thumbnail({ file, onClick }: { file: FileDiff; onClick: () => void }) {
  const source = useStoredImage(file.after)
  const label = t('media.compare', { path: file.path })
  return (
    <button aria-label={label} title={label} onClick={onClick}>
      {source ? <img className="checkered" alt={file.path} src={source} /> : file.path}
    </button>
  )
}

/** The images that a change wrote, in sight without opening its line. */
export function ResultImages({ files }: { files: FileDiff[] }) {
  const images = files.filter((file) => file.after.kind === 'file' && IMAGE_NAME.test(file.path) && !hasSameBytes(file))
  if (images.length === 0) return null
  return (
    <div className="result-images">
      {images.slice(0, MAX_SHOWN).map((file) => (
        <Thumbnail key={file.path} file={file} onClick={() => inspect(files, file.path)} />
      ))}
    </div>
  )
}
