import { Columns2, Rows2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { t } from '@shared/i18n'
import type { FileDiff } from '@shared/views'
import { useDiffLayout } from '../state/reviews'
import { IconButton } from '../ui/Button'
import { baseName, withStrayBytes } from '../ui/text'
import { kindOf } from './files'

export function FileBar({ file, children }: { file: FileDiff; children?: ReactNode }) {
  const inline = useDiffLayout((state) => state.inline)
  return (
    <div className="file-bar">
      <h3 className="grow clip" title={withStrayBytes(file.path)}>
        {withStrayBytes(baseName(file.path))}
      </h3>
      {kindOf(file) === 'changed' && file.added + file.removed > 0 && (
        <IconButton
          icon={inline ? Columns2 : Rows2}
          label={t(inline ? 'review.sideBySide' : 'review.inline')}
          onClick={() => useDiffLayout.setState({ inline: !inline })}
        />
      )}
      {children}
    </div>
  )
}
